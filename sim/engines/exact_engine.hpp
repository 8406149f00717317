// Replays a trace in full, and remembers each replay. Fast engines take their samples from it.
#pragma once

#include <map>
#include <memory>

#include "sim/engine.hpp"
#include "sim/engines/lazy.hpp"
#include "sim/predictor.hpp"

namespace gcsim {

class SavedWork;

// All its calls may run at the same time, and before `prepare`.
class ExactEngine final : public Engine {
 public:
  // `current` is the program as it runs now. If `fresh`, earlier sweeps' work is not used.
  ExactEngine(const Trace& trace, PredictionOptions options, Baseline baseline, Scenario current,
              bool fresh);
  ~ExactEngine() override;

  void prepare(std::span<const Scenario> grid) override;
  [[nodiscard]] Result estimate(const Scenario& scenario) override {
    return predict(predictor(), scenario);
  }

  [[nodiscard]] const Trace& trace() const { return unscaled_.trace(); }
  [[nodiscard]] const PredictionOptions& options() const { return unscaled_.options(); }
  [[nodiscard]] const Scenario& current() const { return current_; }
  [[nodiscard]] SavedWork& saved() const { return *saved_; }

  // Both are scaled to the baseline, if there is one.
  const Predictor& predictor();
  Predictor predictor_with(PredictionOptions options);

  Result predict(const Predictor& predictor, const Scenario& scenario);
  Outcome outcome(const Scenario& scenario);
  const Outcome& current_outcome();
  // As they will be at the end of the run.
  Settings final_settings(const Scenario& scenario);

 private:
  struct Replay;

  Scenario simplest(const Scenario& scenario);
  Replayed replayed(const Predictor& predictor, const Scenario& scenario, bool with_pauses);
  std::optional<Replayed> find(const std::string& key);

  Predictor unscaled_;
  Baseline baseline_;
  Scenario current_;
  std::unique_ptr<SavedWork> saved_;
  std::string machine_;  // what an outcome depends on, besides its scenario
  Lazy<Outcome> current_outcome_;
  Lazy<Predictor> scaled_;
  std::mutex mutex_;
  std::map<std::string, Replayed> replays_;
};

}  // namespace gcsim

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

  // Whether each replay has a second core, to decode on. Not while any is running.
  void read_ahead(bool has_core) { reads_ahead_ = has_core; }

  // Both are scaled to the baseline, if there is one.
  const Predictor& predictor();
  Predictor predictor_with(PredictionOptions options);

  Result predict(const Predictor& predictor, const Scenario& scenario);
  // It does not wait for the replay of the current settings.
  Outcome outcome(const Scenario& scenario);
  const Outcome& current_outcome();
  // As they will be at the end of the run.
  Settings final_settings(const Scenario& scenario);

 private:
  struct Replay;
  struct Log {
    Outcome outcome;
    std::vector<PricedCollection> collections;
  };

  Scenario simplest(const Scenario& scenario);
  Replayed replayed(const Predictor& predictor, const Scenario& scenario, bool with_pauses);
  Replayed run_once(const Predictor& predictor, const Scenario& scenario, const std::string& key);
  std::optional<Replayed> find(const std::string& key);

  Predictor unscaled_;
  Baseline baseline_;
  Scenario current_;
  std::unique_ptr<SavedWork> saved_;
  std::string machine_;  // what an outcome depends on, besides its scenario
  Lazy<Outcome> current_outcome_;
  Lazy<Predictor> scaled_;
  bool reads_ahead_ = false;
  std::mutex mutex_;
  std::map<std::string, Replayed> replays_;
  std::map<std::string, Log> logs_;
};

}  // namespace gcsim

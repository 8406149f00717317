// Replays a trace in full, and remembers each replay. Fast engines take their samples from it.
#pragma once

#include <map>
#include <memory>

#include "heap/lifetimes/summary.hpp"
#include "sim/engine.hpp"
#include "sim/engines/lazy.hpp"
#include "sim/pricer.hpp"

namespace gcsim {

class SavedWork;

// Gives the pricer for results with or without the cache model. It may ask for replays.
using ScaledPricer = std::function<const Pricer&(bool cache_model)>;

// All its calls may run at the same time, and before `prepare`.
class ExactEngine final : public Engine {
 public:
  // `current` is the program as it runs now. If `fresh`, earlier sweeps' work is not used.
  ExactEngine(const Trace& trace, PredictionOptions options, Scenario current, bool fresh,
              ScaledPricer scaled);
  ~ExactEngine() override;

  void prepare(std::span<const Scenario> grid) override;
  [[nodiscard]] Result estimate(const Scenario& scenario) override {
    return predict(pricer(), scenario);
  }

  [[nodiscard]] const Trace& trace() const { return unscaled_.trace(); }
  [[nodiscard]] const PredictionOptions& options() const { return unscaled_.options(); }
  [[nodiscard]] const Scenario& current() const { return current_; }
  [[nodiscard]] SavedWork& saved() const { return *saved_; }

  // Whether each replay has a second core, to decode on. Not while any is running.
  void read_ahead(bool has_core) { reads_ahead_ = has_core; }

  const Pricer& pricer(bool cache_model = true) { return scaled_(cache_model); }
  // With its pauses at no scale but the recording's.
  Replayed unscaled(const Scenario& scenario) {
    return replayed(unscaled_, simplest(scenario), true);
  }

  Result predict(const Pricer& pricer, const Scenario& scenario);
  // It does not wait for the replay of the current settings.
  Outcome outcome(const Scenario& scenario);
  const Outcome& current_outcome();
  const Summary& summary(YoungWeakness weakness);
  // Of a result of any engine.
  void add_steady_memory(const Model& model, Result& result);
  // As they will be at the end of the run.
  Settings final_settings(const Scenario& scenario);

 private:
  struct Replay;
  struct Log {
    Outcome outcome;
    std::vector<PricedCollection> collections;
  };

  Scenario simplest(const Scenario& scenario);
  Replayed replayed(const Pricer& pricer, const Scenario& scenario, bool with_pauses);
  Replayed run_once(const Pricer& pricer, const Scenario& scenario, const std::string& key);
  std::optional<Replayed> find(const std::string& key);

  Pricer unscaled_;
  Scenario current_;
  std::unique_ptr<SavedWork> saved_;
  std::string machine_;  // what an outcome depends on, besides its scenario
  Lazy<Outcome> current_outcome_;
  std::array<Lazy<Summary>, 3> fullest_;  // by weakness
  ScaledPricer scaled_;
  bool reads_ahead_ = false;
  std::mutex mutex_;
  std::map<std::string, Replayed> replays_;
  std::map<std::string, Log> logs_;
};

}  // namespace gcsim

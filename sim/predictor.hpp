// Puts a time on what a replay counted.
#pragma once

#include "sim/baseline.hpp"
#include "sim/scale.hpp"

namespace gcsim {

struct PredictionOptions {
  Profile profile;
  bool cache_model = true;
  unsigned cache_sampling = 8;
};

// A collection on the predicted run's clock of CPU seconds.
struct TimedCollection {
  Collection kind;
  double start;
  double seconds;
  HeapUse heap;
};
using TimelineObserver = std::function<void(const TimedCollection&)>;

struct Replayed {
  Outcome outcome;
  Result::PauseFigures pauses;  // these have to be priced one by one, as they happen
};

class Predictor {
 public:
  Predictor(const Trace& trace, PredictionOptions options);

  // Takes the mutator's time from a measured run, and scales the collector's to it.
  void scale_to(const Baseline& baseline, const Progress& progress = {});

  // The same, given the outcome at the baseline's settings.
  void scale_to(const Baseline& baseline, const Outcome& outcome);

  [[nodiscard]] const Trace& trace() const { return trace_; }
  [[nodiscard]] const PredictionOptions& options() const { return options_; }
  [[nodiscard]] const std::optional<Result>& baseline() const { return baseline_; }
  [[nodiscard]] const Scale& scale() const { return scale_; }
  [[nodiscard]] double seconds(const Model& model, const Ledger& ledger) const;

  [[nodiscard]] Result predict(const Scenario& scenario, const Progress& progress = {},
                               const TimelineObserver& timeline = {}) const;

  // The two halves of a prediction.
  [[nodiscard]] Replayed run(const Scenario& scenario, const Progress& progress = {},
                             const TimelineObserver& timeline = {}) const;
  [[nodiscard]] Result price(const Scenario& scenario, const Replayed& replayed) const;

 private:
  [[nodiscard]] Machine machine() const;
  [[nodiscard]] const PriceList& prices(const Model& model) const;
  void add_warnings(const Model& model, Result& result) const;
  void add_costs(const Model& model, const Accounts& accounts, double mutator_seconds,
                 Result& result) const;
  void add_phases(const Model& model, std::span<const PhaseOutcome> phases, Result& result) const;

  const Trace& trace_;
  PredictionOptions options_;
  Scale scale_;
  std::optional<Result> baseline_;
};

}  // namespace gcsim

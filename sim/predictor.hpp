// Puts a time on what a replay counted.
#pragma once

#include "sim/evidence/baseline.hpp"
#include "sim/evidence/correction.hpp"
#include "sim/evidence/scale.hpp"

namespace gcsim {

struct PredictionOptions {
  Profile profile;
  bool cache_model = true;
  unsigned cache_sampling = 8;
  bool corrects = true;  // if not, results are only scaled, for the caller to correct
};

// A collection on the predicted run's clock of CPU seconds.
struct TimedCollection {
  Collection kind;
  double start;
  double seconds;
  HeapUse heap;
};
using TimelineObserver = std::function<void(const TimedCollection&)>;

// A collection, before any scale.
struct PricedCollection {
  Collection kind;
  Words clock;  // the young allocation before it
  double seconds;
  double stopped_share;
};

struct Replayed {
  Outcome outcome;
  Result::PauseFigures pauses;  // these have to be priced one by one, as they happen
  double minor_in_longest = 0;  // the share of the longest pause that a minor collection can be
  double stopped_share = 1;     // the length of all pauses, over the collector's CPU time
};

class Predictor {
 public:
  Predictor(const Trace& trace, PredictionOptions options);

  // Takes the mutator's time from the first of the measurements, and scales the collector's to it.
  // Predictions are then corrected by all of them.
  void scale_to(const Baseline& baseline, const Progress& progress = {});
  // The same, given a replay of each by a predictor that was not yet scaled.
  void scale_to(const Baseline& baseline, std::span<const Replayed> replays);

  [[nodiscard]] const Trace& trace() const { return trace_; }
  [[nodiscard]] const PredictionOptions& options() const { return options_; }
  [[nodiscard]] const Baseline& baseline() const { return baseline_; }
  [[nodiscard]] const Correction& correction() const { return correction_; }
  [[nodiscard]] const Scale& scale() const { return scale_; }
  [[nodiscard]] double seconds(const Model& model, const Ledger& ledger) const;

  [[nodiscard]] Result predict(const Scenario& scenario, const Progress& progress = {},
                               const TimelineObserver& timeline = {}) const;

  // The two halves of a prediction.
  [[nodiscard]] Replayed run(const Scenario& scenario, const Progress& progress = {},
                             const TimelineObserver& timeline = {}, const Feeder& feeder = {},
                             std::vector<PricedCollection>* log = nullptr) const;
  // What `run` would give, from that of a predictor which differs only in its scale.
  [[nodiscard]] Replayed run_again(Outcome outcome, std::span<const PricedCollection> log) const;
  [[nodiscard]] Result price(const Scenario& scenario, const Replayed& replayed) const;
  // The same, before the correction.
  [[nodiscard]] Result price_by_scale(const Scenario& scenario, const Replayed& replayed) const;
  void correct(Result& result) const;
  // A correction by these alone. Their predictions must be of `price_by_scale`.
  [[nodiscard]] Correction correction_by(std::span<const Observation> observations) const;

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
  Baseline baseline_;
  Correction correction_;
};

}  // namespace gcsim

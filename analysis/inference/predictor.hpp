// Predicts a run: its priced replay, corrected by what was measured, with ranges.
#pragma once

#include "analysis/inference/baseline.hpp"
#include "analysis/inference/correction.hpp"
#include "sim/pricer.hpp"

namespace gcsim {

class Predictor : public Pricer {
 public:
  Predictor(const Trace& trace, PredictionOptions options);

  // Takes the mutator's time from the first of the measurements, and scales the collector's to it.
  // Predictions are then corrected by all of them.
  void scale_to(const Baseline& baseline, const Progress& progress = {});
  // The same, given a replay of each by a predictor that was not yet scaled.
  void scale_to(const Baseline& baseline, std::span<const Replayed> replays);

  // For a tree, which has no one scale. `priced` gives its result at a setting.
  void correct_by(const Baseline& baseline, const std::function<Result(const Scenario&)>& priced);

  [[nodiscard]] const Baseline& baseline() const { return baseline_; }
  [[nodiscard]] const Correction& correction() const { return correction_; }

  [[nodiscard]] Result predict(const Scenario& scenario, const Progress& progress = {},
                               const TimelineObserver& timeline = {}) const;
  // That takes a pass for the objects' lifetimes, beside the replay. It is not yet `finished`.
  [[nodiscard]] Result price_with_steady_memory(const Scenario& scenario,
                                                const Progress& progress = {},
                                                const TimelineObserver& timeline = {}) const;

  // It is `price_by_scale`, finished.
  [[nodiscard]] Result price(const Scenario& scenario, const Replayed& replayed) const;
  // By the next three.
  [[nodiscard]] Result finished(const Model& model, Result result) const;
  void warn_of_evidence(Result& result) const;
  void warn_of_prices(const Model& model, Result& result) const;
  void correct(Result& result) const;
  // A correction by these alone. Their predictions must be of `price_by_scale`.
  [[nodiscard]] Correction correction_by(std::span<const Observation> observations,
                                         Result::Engine engine = Result::Engine::exact) const;

 private:
  Baseline baseline_;
  Correction correction_;
};

}  // namespace gcsim

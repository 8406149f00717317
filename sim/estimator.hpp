// The fast engine. The collector's own policy runs over a trace's summary, which says how much is
// promoted, marked and swept. A few exact replays say what a word of each costs.
#pragma once

#include <span>
#include <vector>

#include "heap/summary.hpp"
#include "sim/predictor.hpp"
#include "sim/rates.hpp"

namespace gcsim {

// Whether totals can stand for this heap. They say nothing of the search through a free list.
bool can_estimate(const Model& model, const Settings& settings);

// Costs jump where the nursery outgrows a cache, so each of `nurseries` needs a sample on its own
// side of those steps. Returns the sizes to sample besides those in `sampled`.
std::vector<Words> missing_samples(const MemoryGeometry& geometry, std::span<const Words> nurseries,
                                   std::span<const Words> sampled);

Scenario sample_scenario(const Model& model, Words nursery);

class Estimator {
 public:
  // There must be a sample, and all must be of one model.
  Estimator(const Predictor& predictor, const Summary& summary, std::vector<Outcome> samples);

  // `nursery` is the size in force for most of the run.
  [[nodiscard]] Result estimate(const Scenario& scenario, Words nursery) const;

 private:
  const Predictor& predictor_;
  const Summary& summary_;
  std::vector<Outcome> samples_;  // by the nursery's size
};

}  // namespace gcsim

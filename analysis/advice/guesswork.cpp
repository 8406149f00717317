#include "analysis/advice/guesswork.hpp"

namespace gcsim {

Result as_one_total(const Result& estimate) {
  Result it;
  std::tie(it.model, it.command, it.arguments_digest, it.settings, it.counts) =
      std::tie(estimate.model, estimate.command, estimate.arguments_digest, estimate.settings,
               estimate.counts);
  set_times(it, {}, *estimate.time.total_seconds);
  it.memory.peak_resident_bytes = estimate.memory.peak_resident_bytes;
  it.memory.steady_resident_bytes = estimate.memory.steady_resident_bytes;
  return it;
}

Correction Guesswork::correction_by(std::span<const Observation> runs) const {
  return {runs, priors_of(model_).guessed, model_.runtime().error_range(false)};
}

}  // namespace gcsim

#include "cli/prediction_flags.hpp"

#include <bit>

#include "analysis/measurement_files.hpp"
#include "cli/console.hpp"
#include "traces/error.hpp"

namespace gcsim::cli {

std::vector<Option> PredictionFlags::with(std::vector<Option> options) {
  options.insert(
      options.end(),
      {{"--baseline", &baseline_, "One run from gcsim measure, to scale the times to"},
       {"--profile", &profile_, "A machine profile (default: the one that calibrate saved)"},
       {"--no-cache", &no_cache_, "Skip the cache model: faster, with rougher times"},
       {"--no-prefetch", &no_prefetch_, "Turn off the cache model's stream prefetcher"},
       {"--cache-sampling", &sampling_,
        "Simulate one cache set in N: 1, 2, 4, 8 (default) or 16"}});
  return options;
}

PredictionOptions PredictionFlags::options() const {
  if (!std::has_single_bit(sampling_) || sampling_ > MemoryHierarchy::max_sampling) {
    throw UsageError("--cache-sampling {}: expected 1, 2, 4, 8 or 16", sampling_);
  }
  PredictionOptions options{choose_profile(profile_), !no_cache_, static_cast<unsigned>(sampling_)};
  if (no_prefetch_) options.profile.geometry.prefetch = false;
  return options;
}

Predictor PredictionFlags::predictor(const TraceFile& trace) const {
  Predictor predictor(trace, options());
  if (!baseline_.empty())
    predictor.scale_to(load_baseline(baseline_, trace.header()),
                       ProgressBar("Replaying the baseline").callback());
  return predictor;
}

}  // namespace gcsim::cli

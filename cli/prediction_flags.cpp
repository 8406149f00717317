#include "cli/prediction_flags.hpp"

#include <bit>

#include "analysis/compare/measured_scenario.hpp"
#include "analysis/compare/measurement_files.hpp"
#include "cli/console.hpp"
#include "runtimes/list.hpp"
#include "traces/error.hpp"

namespace gcsim::cli {

std::vector<Option> PredictionFlags::with(std::vector<Option> options) {
  options.insert(
      options.end(),
      {{"--baseline", &baselines_,
        "Runs from gcsim measure, at one setting or several, to correct by. One for each trace",
        Role::input},
       {"--profile", &profile_, "A machine profile (default: the one that calibrate saved)",
        Role::input},
       {"--no-cache", &no_cache_, "Skip the cache model: faster, with rougher times"},
       {"--no-prefetch", &no_prefetch_, "Turn off the cache model's stream prefetcher"},
       {"--cache-sampling", &sampling_,
        "Simulate one cache set in N: 1, 2, 4, 8 (default) or 16"}});
  return options;
}

void PredictionFlags::add_implied_files(FileGuard& guard) const {
  if (profile_.empty()) guard.reads("the saved profile", user_profile_path());
}

PredictionOptions PredictionFlags::options() const {
  if (!std::has_single_bit(sampling_) || sampling_ > MemoryHierarchy::max_sampling) {
    throw UsageError("--cache-sampling {}: expected 1, 2, 4, 8 or 16", sampling_);
  }
  PredictionOptions options{choose_profile(profile_), !no_cache_, static_cast<unsigned>(sampling_)};
  if (no_prefetch_) options.profile.geometry.prefetch = false;
  return options;
}

std::vector<std::vector<Result>> PredictionFlags::baselines(
    const std::vector<std::string>& traces) const {
  if (!baselines_.empty() && baselines_.size() != traces.size()) {
    throw UsageError("give --baseline once for each trace, in the same order");
  }
  std::vector<std::vector<Result>> loaded;
  for (std::size_t i = 0; i < baselines_.size(); ++i)
    loaded.push_back(load_baseline(baselines_[i], TraceFile(traces[i])));
  for (const std::vector<Result>& baseline : loaded) warn(caveats_of(baseline.front()));
  return loaded;
}

Predictor PredictionFlags::predictor(const Trace& trace) const {
  Predictor predictor(trace, options());
  for (const std::vector<Result>& baseline : baselines({trace.path()}))
    predictor.scale_to(as_baseline(baseline, trace),
                       ProgressBar("Replaying the baseline").callback());
  return predictor;
}

}  // namespace gcsim::cli

#include "sim/scale.hpp"

#include <algorithm>
#include <cmath>

namespace gcsim {
namespace {

constexpr double uncalibrated_penalty = 1.15;
constexpr double untimed_penalty = 3;

// How much slower than its prices the recorder ran. Part of that is the machine's state at the
// time, which the mutator's time shares, and part is this program's data, which the collector's
// time shares.
double recorder_slowness(const TraceEnding& ending, const Profile& profile, const Costs& costs) {
  // Too short a time says nothing, so both sides get a little that agrees.
  constexpr double prior_seconds = 0.01;
  if (!ending.recorder.contains("seconds") || costs.recorder.empty()) return 1;
  const double priced = profile.seconds(total(costs.recorder, ending.recorder));
  return (ending.recorder.at("seconds") + prior_seconds) / (priced + prior_seconds);
}

}  // namespace

Cycles setting_dependent(const PriceList& prices, Ledger mutator) {
  mutator.work[ordinal(Work::barrier)] = 0;
  return prices.total(mutator);
}

Scale scale_from_recording(const Trace& trace, const Profile& profile, bool cache_model) {
  const TraceSummary& summary = trace.summary();
  const Costs& costs = profile.costs(trace.model().family.costs);
  const TraceEnding& ending = summary.ending;
  Scale scale;
  scale.minor = scale.major = recorder_slowness(ending, profile, costs);
  scale.other_bytes = ending.other_memory.value_or(Bytes{}).real();
  double penalty = costs.calibrated ? 1 : uncalibrated_penalty;
  if (ending.mutator_seconds) {
    const double added =
        scale.minor * profile.seconds(total(costs.recorder_in_mutator, ending.recorder));
    scale.mutator_seconds = std::max(*ending.mutator_seconds - added, *ending.mutator_seconds / 4);
  } else {
    const Words allocated = to_words(summary.young_bytes + summary.direct_bytes);
    scale.mutator_seconds =
        profile.seconds(Cycles{allocated.real() * profile.mutator_cycles_per_word});
    penalty = untimed_penalty;
  }
  const auto [ratio, whole] = trace.model().runtime().error_range(Evidence::recording, cache_model);
  scale.errors = {ratio * penalty, whole * penalty};
  return scale;
}

Scale scale_to_baseline(Scale scale, const Result& predicted, const Result& baseline,
                        ErrorRange errors) {
  const auto& real = baseline.time;
  const auto& model = predicted.time;
  // A baseline that hardly collects, or hardly runs one generation's collector, says little about
  // it. Each ratio is padded with a little time that follows the ratio above it.
  const double padding = std::min(0.02 * *model.total_seconds, 0.02) + 1e-9;
  const auto ratio = [&](Figure measured, Figure modelled, double otherwise) {
    return measured ? (*measured + padding * otherwise) / (*modelled + padding) : otherwise;
  };
  const double overall = ratio(real.gc_seconds, model.gc_seconds, 1);
  scale.minor *= ratio(real.minor_seconds, model.minor_seconds, overall);
  scale.major *= ratio(real.major_seconds, model.major_seconds, overall);
  scale.mutator_seconds =
      std::max(scale.mutator_seconds + *real.mutator_seconds - *model.mutator_seconds,
               *real.mutator_seconds / 10);
  if (const Figure resident = baseline.memory.peak_resident_bytes) {
    scale.other_bytes =
        std::max(0.0, scale.other_bytes + *resident - *predicted.memory.peak_resident_bytes);
  }
  scale.errors = errors;
  return scale;
}

void add_error_ranges(Result& result, const Scale& scale) {
  auto& time = result.time;
  const auto share = [&](double factor) {
    const double collector = *time.gc_seconds * factor;
    return collector == 0 ? 0 : collector / (collector + *time.mutator_seconds);
  };
  time.gc_share_low = share(1 / scale.errors.ratio);
  time.gc_share_high = share(scale.errors.ratio);
  time.total_seconds_low = *time.total_seconds / scale.errors.total;
  time.total_seconds_high = *time.total_seconds * scale.errors.total;
}

}  // namespace gcsim

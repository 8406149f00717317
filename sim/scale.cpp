#include "sim/scale.hpp"

#include <algorithm>
#include <cmath>

namespace gcsim {
namespace {

// Where the model has little work, time beyond this many times its own is of work that it lacks,
// such as one major cycle where it has none. That says nothing of the prices.
constexpr double most_mispriced = 5;

// How much slower the machine that recorded was than the one that the prices are of.
double machine_slowness(const TraceEnding& ending, const Profile& profile, const Costs& costs) {
  const auto probe = ending.recorder.find("probe_seconds");
  if (probe == ending.recorder.end() || probe->second <= 0 || costs.probe == Cycles{}) return 1;
  return probe->second / profile.seconds(costs.probe);
}

bool took_another_course(const Result& predicted, const Result& baseline) {
  const auto beyond = [](double factor, double ratio) {
    return std::max(ratio, 1 / ratio) > factor;
  };
  const Figure heap = predicted.counts.peak_heap_bytes;
  return beyond(1.2, pace_ratio(predicted, baseline)) ||
         (heap > 0.0 && beyond(1.5, baseline.counts.peak_heap_bytes.value_or(*heap) / *heap));
}

// A heap that took one growth step more than predicted says nothing of the memory outside it.
void scale_memory(Scale& scale, const Result& predicted, const Result& baseline) {
  const double measured = *baseline.memory.peak_resident_bytes;
  double managed = *predicted.memory.peak_resident_bytes - scale.other_bytes;
  if (const Figure heap = predicted.counts.peak_heap_bytes; heap > 0.0) {
    const double old =
        std::clamp(managed - predicted.memory.minor_heap_bytes.value_or(0), 0.0, *heap);
    managed += old * (baseline.counts.peak_heap_bytes.value_or(*heap) / *heap - 1);
  }
  scale.other_bytes = std::max(measured - managed, 0.0);
  if (managed > measured) scale.resident *= measured / managed;
}

}  // namespace

double pace_ratio(const Result& predicted, const Result& measured) {
  const Figure modelled = predicted.counts.minor_collections;
  const Figure real = measured.counts.minor_collections;
  return modelled && real ? (*real + 1) / (*modelled + 1) : 1;
}

Cycles setting_dependent(const PriceList& prices, Ledger mutator) {
  mutator.work[ordinal(Work::barrier)] = 0;
  return prices.total(mutator);
}

// Where no pace was recorded, only a server waits, and domains run side by side.
double running_seconds(const TraceEnding& ending, double mutator_seconds) {
  if (!ending.pace.empty()) return ending.pace.back();
  if (ending.window) return ending.window->seconds;
  double all = 0, longest = 0;
  for (const DomainTotals& it : ending.domains) {
    all += it.mutator_seconds;
    longest = std::max(longest, it.mutator_seconds);
  }
  return all > 0 ? mutator_seconds * longest / all : mutator_seconds;
}

Scale scale_from_recording(const Trace& trace, const Profile& profile) {
  const TraceSummary& summary = trace.summary();
  const Costs& costs = profile.costs(trace.model().family.costs);
  const TraceEnding& ending = summary.ending;
  Scale scale;
  scale.minor = scale.major = scale.mutator = machine_slowness(ending, profile, costs);
  scale.other_bytes = ending.other_memory.value_or(Bytes{}).real();
  if (ending.mutator_seconds) {
    const double added =
        scale.mutator * profile.seconds(total(costs.recorder_in_mutator, ending.recorder));
    scale.mutator_seconds = std::max(*ending.mutator_seconds - added, *ending.mutator_seconds / 4);
  } else {
    const Words allocated = to_words(summary.allocated());
    scale.mutator_seconds =
        profile.seconds(Cycles{allocated.real() * profile.mutator_cycles_per_word});
  }
  // Domains spin while the slowest finishes its part. Runs of two took this much longer.
  if (!ending.domains.empty()) scale.minor *= 1.6;
  return scale;
}

double padding_of(const Result& predicted) {
  return std::min(0.02 * *predicted.time.total_seconds, 0.02) + 1e-9;
}

Scale scale_to_baseline(Scale scale, const Result& predicted, const Result& baseline) {
  const auto& real = baseline.time;
  const auto& model = predicted.time;
  const double padding = padding_of(predicted);
  const auto ratio = [&](Figure measured, Figure modelled, double otherwise) {
    if (!measured) return otherwise;
    const double priced = *modelled < padding
                              ? std::min(*measured, most_mispriced * otherwise * *modelled)
                              : *measured;
    return (priced + padding * otherwise) / (*modelled + padding);
  };
  // What another number of collections could explain is not put down to the prices.
  const double pace = pace_ratio(predicted, baseline);
  const auto unexplained = [&](double it) {
    return it / std::clamp(it, std::min(pace, 1.0), std::max(pace, 1.0));
  };
  const double overall = unexplained(ratio(real.gc_seconds, model.gc_seconds, 1));
  scale.minor *= unexplained(ratio(real.minor_seconds, model.minor_seconds, overall));
  scale.major *= ratio(real.major_seconds, model.major_seconds, overall);
  scale.mutator_seconds =
      std::max(scale.mutator_seconds + *real.mutator_seconds - *model.mutator_seconds,
               *real.mutator_seconds / 10);
  if (baseline.memory.peak_resident_bytes && !took_another_course(predicted, baseline))
    scale_memory(scale, predicted, baseline);
  return scale;
}

}  // namespace gcsim

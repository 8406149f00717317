#include "sim/result.hpp"

#include <algorithm>

#include "traces/error.hpp"

namespace gcsim {

const std::vector<FigureSpec>& figure_specs() {
#define NAMED(section, key, member, measure)                                                  \
  FigureSpec {                                                                                \
#section, key, Measure::measure, [](Result & it) -> Figure& { return it.section.member; } \
  }
#define FIGURE(section, member, measure) NAMED(section, #member, member, measure)
  static const std::vector<FigureSpec> specs{
      FIGURE(counts, minor_collections, count),
      FIGURE(counts, major_collections, count),
      FIGURE(counts, major_slices, count),
      FIGURE(counts, compactions, count),
      FIGURE(counts, allocated_bytes, bytes),
      FIGURE(counts, promoted_bytes, bytes),
      FIGURE(counts, peak_heap_bytes, bytes),
      FIGURE(counts, lost_references, count),
      FIGURE(time, gc_seconds, seconds),
      FIGURE(time, minor_seconds, seconds),
      FIGURE(time, major_seconds, seconds),
      FIGURE(time, slice_seconds, seconds),
      FIGURE(time, explicit_seconds, seconds),
      FIGURE(time, compaction_seconds, seconds),
      FIGURE(time, barrier_seconds, seconds),
      FIGURE(time, mutator_seconds, seconds),
      FIGURE(time, total_seconds, seconds),
      FIGURE(time, gc_share, share),
      FIGURE(time, paused_share, share),
      FIGURE(time, gc_share_low, share),
      FIGURE(time, gc_share_high, share),
      FIGURE(time, total_seconds_low, seconds),
      FIGURE(time, total_seconds_high, seconds),
      FIGURE(work, instructions, count),
      FIGURE(work, cycles, count),
      FIGURE(work, mutator_instructions, count),
      FIGURE(work, mutator_cycles, count),
      NAMED(cache, "gc_l1_misses", gc.l1, count),
      NAMED(cache, "gc_l2_misses", gc.l2, count),
      NAMED(cache, "gc_llc_misses", gc.last_level, count),
      NAMED(cache, "gc_tlb_misses", gc.tlb, count),
      NAMED(cache, "mutator_l1_misses", mutator.l1, count),
      NAMED(cache, "mutator_l2_misses", mutator.l2, count),
      NAMED(cache, "mutator_llc_misses", mutator.last_level, count),
      NAMED(cache, "mutator_tlb_misses", mutator.tlb, count),
      FIGURE(pauses, count, count),
      FIGURE(pauses, p50_seconds, seconds),
      FIGURE(pauses, p90_seconds, seconds),
      FIGURE(pauses, p99_seconds, seconds),
      FIGURE(pauses, max_seconds, seconds),
      FIGURE(pauses, mmu_1ms, share),
      FIGURE(pauses, mmu_10ms, share),
      FIGURE(pauses, mmu_100ms, share),
      FIGURE(pauses, mmu_1s, share),
      FIGURE(memory, peak_resident_bytes, bytes),
      FIGURE(memory, minor_heap_bytes, bytes),
      FIGURE(memory, peak_off_heap_bytes, bytes),
      FIGURE(memory, heap_in_use_bytes, bytes),
      FIGURE(memory, peak_resident_bytes_low, bytes),
      FIGURE(memory, peak_resident_bytes_high, bytes),
      FIGURE(pauses, p99_seconds_high, seconds),
      FIGURE(pauses, max_seconds_high, seconds),
      FIGURE(memory, extra_bytes, bytes),
      FIGURE(tree, processes, count),
      FIGURE(tree, cpu_seconds, seconds),
      FIGURE(tree, wall_seconds, seconds),
      FIGURE(tree, peak_resident_bytes, bytes),
  };
#undef FIGURE
#undef NAMED
  return specs;
}

const FigureSpec& figure_spec(std::string_view key) {
  const auto found = std::ranges::find(figure_specs(), key, &FigureSpec::key);
  if (found == figure_specs().end()) throw UsageError("a result has no figure named '{}'", key);
  return *found;
}

namespace {

bool adds_up(const FigureSpec& spec) {
  if (spec.section == "pauses") return spec.key == "count";
  if (spec.section == "tree") return spec.measure == Measure::seconds;
  return spec.section != "memory" && spec.key != "peak_heap_bytes" &&
         spec.measure != Measure::share;
}

void stretch(Result& result, double factor) {
  for (const FigureSpec& spec : figure_specs()) {
    if (!adds_up(spec) || !spec.of(result)) continue;
    *spec.of(result) *= factor;
    if (const auto it = result.spread.find(spec.path()); it != result.spread.end())
      it->second *= factor;
  }
  if (result.others) {
    for (auto& [name, seconds] : result.others->cpu_seconds) seconds *= factor;
  }
  for (auto* parts : {&result.phases, &result.domains}) {
    for (Result::Part& part : *parts) stretch(part.result, factor);
  }
}

}  // namespace

Result on_equal_work(Result result, double allocated_bytes) {
  if (result.counts.allocated_bytes > 0.0 && allocated_bytes > 0)
    stretch(result, allocated_bytes / *result.counts.allocated_bytes);
  return result;
}

void set_times(Result& result, const std::array<double, collection_kinds>& collections,
               double mutator) {
  const auto [minor, slice, full, compaction] = collections;
  auto& time = result.time;
  time.minor_seconds = minor;
  time.slice_seconds = slice;
  time.explicit_seconds = full;
  time.compaction_seconds = compaction;
  time.mutator_seconds = mutator;
  time.major_seconds = slice + full + compaction;
  time.gc_seconds = *time.minor_seconds + *time.major_seconds;
  time.total_seconds = *time.gc_seconds + *time.mutator_seconds;
  time.gc_share = *time.total_seconds > 0 ? *time.gc_seconds / *time.total_seconds : 0;
}

}  // namespace gcsim

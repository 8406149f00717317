#include "sim/result.hpp"

#include <algorithm>
#include <cmath>

#include "traces/error.hpp"

namespace gcsim {

const std::vector<FigureSpec>& figure_specs() {
#define NAMED(section, key, member, measure, combining)            \
  FigureSpec {                                                     \
    Section::section, key, Measure::measure, Combining::combining, \
        [](Result& it) -> Figure& { return it.section.member; }    \
  }
#define FIGURE(section, member, ...) NAMED(section, #member, member, __VA_ARGS__)
  static const std::vector<FigureSpec> specs{
      FIGURE(counts, minor_collections, count, sum),
      FIGURE(counts, major_collections, count, sum),
      FIGURE(counts, major_slices, count, sum),
      FIGURE(counts, compactions, count, sum),
      FIGURE(counts, allocated_bytes, bytes, sum),
      FIGURE(counts, promoted_bytes, bytes, sum),
      FIGURE(counts, peak_heap_bytes, bytes, most),
      FIGURE(counts, lost_references, count, sum),
      FIGURE(time, gc_seconds, seconds, sum),
      FIGURE(time, minor_seconds, seconds, sum),
      FIGURE(time, major_seconds, seconds, sum),
      FIGURE(time, slice_seconds, seconds, sum),
      FIGURE(time, explicit_seconds, seconds, sum),
      FIGURE(time, compaction_seconds, seconds, sum),
      FIGURE(time, barrier_seconds, seconds, sum),
      FIGURE(time, mutator_seconds, seconds, sum),
      FIGURE(time, total_seconds, seconds, sum),
      FIGURE(time, gc_share, share, by_time),
      FIGURE(time, paused_share, share, by_time),
      FIGURE(time, gc_share_low, share, by_time),
      FIGURE(time, gc_share_high, share, by_time),
      FIGURE(time, total_seconds_low, seconds, sum),
      FIGURE(time, total_seconds_high, seconds, sum),
      FIGURE(work, instructions, count, sum),
      FIGURE(work, cycles, count, sum),
      FIGURE(work, mutator_instructions, count, sum),
      FIGURE(work, mutator_cycles, count, sum),
      NAMED(cache, "gc_l1_misses", gc.l1, count, sum),
      NAMED(cache, "gc_l2_misses", gc.l2, count, sum),
      NAMED(cache, "gc_llc_misses", gc.last_level, count, sum),
      NAMED(cache, "gc_tlb_misses", gc.tlb, count, sum),
      NAMED(cache, "mutator_l1_misses", mutator.l1, count, sum),
      NAMED(cache, "mutator_l2_misses", mutator.l2, count, sum),
      NAMED(cache, "mutator_llc_misses", mutator.last_level, count, sum),
      NAMED(cache, "mutator_tlb_misses", mutator.tlb, count, sum),
      FIGURE(pauses, count, count, sum),
      FIGURE(pauses, p50_seconds, seconds, unknown),
      FIGURE(pauses, p90_seconds, seconds, unknown),
      FIGURE(pauses, p99_seconds, seconds, most),
      FIGURE(pauses, max_seconds, seconds, most),
      FIGURE(pauses, mmu_1ms, share, least),
      FIGURE(pauses, mmu_10ms, share, least),
      FIGURE(pauses, mmu_100ms, share, least),
      FIGURE(pauses, mmu_1s, share, least),
      FIGURE(memory, peak_resident_bytes, bytes, most),
      FIGURE(memory, steady_resident_bytes, bytes, most),
      FIGURE(memory, minor_heap_bytes, bytes, most),
      FIGURE(memory, peak_off_heap_bytes, bytes, most),
      FIGURE(memory, heap_in_use_bytes, bytes, most),
      FIGURE(memory, peak_resident_bytes_low, bytes, most),
      FIGURE(memory, peak_resident_bytes_high, bytes, most),
      FIGURE(pauses, p99_seconds_high, seconds, most),
      FIGURE(pauses, max_seconds_high, seconds, most),
      FIGURE(memory, extra_bytes, bytes, most),
      FIGURE(time, paused_share_high, share, by_time),
      FIGURE(pauses, delay_seconds, seconds, most),
      FIGURE(pauses, delay_seconds_high, seconds, most),
      FIGURE(memory, heap_limit_bytes, bytes, most),
      FIGURE(memory, full_heap_bytes, bytes, most),
      FIGURE(memory, live_room_bytes, bytes, least),
      FIGURE(memory, compiler_peak_bytes, bytes, most),
      FIGURE(memory, deduplicated_bytes, bytes, sum),
      FIGURE(tree, processes, count, most),
      FIGURE(tree, cpu_seconds, seconds, sum),
      FIGURE(tree, wall_seconds, seconds, sum),
      FIGURE(tree, peak_resident_bytes, bytes, most),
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

void stretch(Result& result, double factor) {
  for (const FigureSpec& spec : figure_specs()) {
    if (spec.combining != Combining::sum || !spec.of(result)) continue;
    *spec.of(result) *= factor;
    if (const auto it = result.spread.find(spec.path()); it != result.spread.end())
      it->second *= factor;
  }
  for (Tally* tally :
       {&result.minor_causes, &result.major_causes, &result.work_units, &result.activity_seconds}) {
    for (auto& row : *tally) row.second *= factor;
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

void round_counts(Result& result) {
  for (const FigureSpec& spec : figure_specs()) {
    Figure& figure = spec.of(result);
    if (figure && (spec.measure == Measure::count || spec.measure == Measure::bytes))
      figure = std::round(*figure);
  }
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

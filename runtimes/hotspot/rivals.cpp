#include "runtimes/hotspot/rivals.hpp"

#include <fmt/core.h>

#include "runtimes/hotspot/common/settings.hpp"
#include "runtimes/hotspot/models.hpp"

namespace gcsim::hotspot {
namespace {

// Their own tables take up to a tenth of the heap.
constexpr double with_tables = 1.1;

// ZGC's references are not compressed.
double live_under(Gc gc, Bytes live) { return live.real() * (gc == Gc::z ? 1.5 : 1); }

// The program goes on allocating through each cycle, and stalls if the heap fills. With room for
// what four cycles let in, the collector rests for most of the time.
double roomy_heap(double live, const Result& run) {
  constexpr double least_cycle_seconds = 0.05, marked_per_second = 500 << 20, cycles = 4;
  const double rate = run.counts.allocated_bytes.value_or(0) / run.tree.wall_seconds.value_or(1);
  return 2 * live + cycles * rate * (least_cycle_seconds + live / marked_per_second);
}

}  // namespace

std::vector<Model> rivals_of(const Family& family) {
  return {
      {"hotspot-z", family, setting_specs(Gc::z), "", false, {}, {}, "hotspot-"},
      {"hotspot-shenandoah", family, setting_specs(Gc::shenandoah), "", false, {}, {}, "hotspot-"}};
}

std::vector<Scenario> sized_rivals(std::span<const Model> rivals, const Usage& usage,
                                   const Result& run, const HeapNeeds& needs) {
  const Settings current = usage.current();
  const double rest = needs.beside_heap + run.memory.extra_bytes.value_or(0);
  const double allowed = std::min((needs.most_memory.value_or(HUGE_VAL) - rest) / with_tables,
                                  static_cast<double>(current.at("Xmx")));
  // Memory that the program takes today costs nothing more, and lets the collector rest longer.
  const double spare = needs.is_for_container ? 0 : (run.command_bytes() - rest) / with_tables;
  std::vector<Scenario> all;
  for (const Model& rival : rivals) {
    const Gc gc = collector_of(rival);
    const double live = live_under(gc, needs.live);
    constexpr double least_heap = 32 << 20;
    if (rival.name == usage.model || allowed < std::max(2 * live, least_heap) ||
        !option_value(usage.options,
                      fmt::format("{}{}", has_collector, collector_flags[ordinal(gc)])) ||
        (current.at("UseStringDeduplication") != 0 && !can_deduplicate(gc, current.at("jdk"))))
      continue;
    const auto wanted = std::clamp(std::max(roomy_heap(live, run), spare), least_heap, allowed);
    const std::uint64_t heap =
        round_down(Bytes{static_cast<std::uint64_t>(wanted)}, heap_grain).count;
    // Outside a container, the heap may still grow past that before the program stalls or fails.
    all.push_back(
        {&rival, {{needs.is_for_container ? "Xmx" : "SoftMaxHeapSize", heap}, {"Xms", heap}}});
  }
  return all;
}

void foresee_rivals_memory(Result& run, const HeapNeeds& needs) {
  auto& memory = run.memory;
  const auto with_heap = [&](const char* size) {
    return std::max(*memory.peak_resident_bytes,
                    needs.beside_heap + with_tables * static_cast<double>(run.settings.at(size)));
  };
  memory.steady_resident_bytes = with_heap("Xms");
  memory.full_heap_bytes = with_heap("Xmx");
  memory.heap_limit_bytes = run.settings.at("Xmx");
}

}  // namespace gcsim::hotspot

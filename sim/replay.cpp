#include "sim/replay.hpp"

#include "sim/priced_clock.hpp"
#include "sim/runtime.hpp"

namespace gcsim {
namespace {

// What the observer of a replay's collections shares with it.
struct Watch {
  bool counts;  // not before a window, nor after it
  std::optional<Words> used{};
};

// A window's heap starts with room to spare, which can hide a leak for longer than the window
// lasts. Any collection short of a compaction may leave dead objects in place.
bool live_data_grew(Collector& collector, Bytes opening, Watch& watch) {
  watch = {false};
  collector.event({EventKind::compact});
  return watch.used && to_bytes(*watch.used) > opening * 115 / 100 + Bytes{1 << 20};
}

template <Meter M>
Outcome run(M meter, const Trace& trace, const Scenario& scenario, Mapping mapping,
            const std::optional<PricedClock>& clock, const Progress& progress, const Feeder& feeder,
            Watch& watch) {
  LiveSettings live = trace.starting_settings(scenario);
  const std::unique_ptr<Collector> collector =
      scenario.model->make_collector(&meter, live, mapping);
  if (trace.model().runtime().lacks_cleaners_writes()) collector->stand_in_for_cleaners();
  collector->leave_unwritten(trace.summary().ending.unwritten);
  if (clock) collector->use_clock(*clock);
  PhaseSplitter splitter(*collector, meter, trace.summary(), scenario.slices, watch.counts);
  feeder ? feeder(splitter, *collector) : trace.read(splitter, progress);
  std::vector<PhaseOutcome> phases = splitter.finish();
  Outcome outcome{splitter.statistics(), {}, live.values(), live.set_by_program()};
  for (const PhaseOutcome& phase : phases) outcome.accounts += phase.accounts;
  if (phases.size() > 1 || scenario.slices > 0) outcome.phases = std::move(phases);
  if (Statistics& it = outcome.statistics; trace.summary().ending.window) {
    it.live_data_grows = live_data_grew(*collector, splitter.opening_heap(), watch);
    it.still_grows |= it.live_data_grows;
  }
  return outcome;
}

}  // namespace

Outcome replay(const Trace& trace, const Scenario& scenario, const Machine& machine,
               const CollectionObserver& observer, const Progress& progress, const Feeder& feeder) {
  const auto& [cache, mapping, profile] = machine;
  std::optional<PricedClock> clock;
  if (scenario.model->asks_clock) {
    static const Profile shipped = default_profile();
    clock.emplace(trace.summary(), profile != nullptr ? *profile : shipped, *scenario.model);
  }
  Watch watch{!trace.summary().ending.window};
  const CollectionObserver observe = [&](const CollectionRecord& collection, const Ledger& ledger) {
    if (clock) clock->collection_ended(ledger);
    watch.used = collection.heap.used;
    if (observer && watch.counts) observer(collection, ledger);
  };
  if (!cache)
    return run(WorkMeter(observe), trace, scenario, mapping, clock, progress, feeder, watch);
  return run(CacheMeter(observe, cache->geometry, cache->sampling), trace, scenario, mapping, clock,
             progress, feeder, watch);
}

}  // namespace gcsim

#include "sim/replay.hpp"

#include "sim/priced_clock.hpp"
#include "sim/runtime.hpp"

namespace gcsim {
namespace {

// What the observer of a replay's collections shares with it.
struct Watch {
  bool counts;  // not in a prelude, nor after a window
  std::optional<HeapUse> heap{};
  Ledger last{};
};

// One more collection shows what is live. Any short of a compaction may leave dead objects in
// place.
void look_past_window(Collector& collector, Bytes opening, double seconds, Watch& watch,
                      Outcome& outcome) {
  watch = {false};
  collector.event({EventKind::compact});
  if (!watch.heap) return;
  // A window's heap starts with room to spare, which can hide a leak for longer than it lasts.
  Statistics& it = outcome.statistics;
  const Bytes live = to_bytes(watch.heap->used);
  it.live_data_grows = live > opening * 115 / 100 + Bytes{1 << 20};
  it.still_grows |= it.live_data_grows;

  if (!it.stops_when_full || it.out_of_memory || it.in_use <= live) return;
  const double progress =
      (it.in_use - live).real() / (std::max(to_bytes(it.heap), it.in_use) - live).real();
  constexpr double hour = 3600;
  if (it.major_collections() == 0 && progress < seconds / hour) return;
  outcome.coming = {watch.last, watch.heap->stopped_share, progress};
  outcome.accounts.collections[ordinal(Collection::full)] += watch.last.part(progress);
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
  if (const auto& window = trace.summary().ending.window)
    look_past_window(*collector, splitter.opening_heap(), window->seconds, watch, outcome);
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
  Watch watch{!trace.summary().has_prelude()};
  const CollectionObserver observe = [&](const CollectionRecord& collection, const Ledger& ledger) {
    if (clock) clock->collection_ended(ledger);
    watch.heap = collection.heap;
    if (!watch.counts) watch.last = ledger;
    if (observer && watch.counts) observer(collection, ledger);
  };
  if (!cache)
    return run(WorkMeter(observe), trace, scenario, mapping, clock, progress, feeder, watch);
  return run(CacheMeter(observe, cache->geometry, cache->sampling), trace, scenario, mapping, clock,
             progress, feeder, watch);
}

}  // namespace gcsim

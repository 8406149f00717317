#include "sim/replay.hpp"

#include "sim/priced_clock.hpp"
#include "sim/runtime.hpp"

namespace gcsim {
namespace {

template <Meter M>
Outcome run(M meter, const Trace& trace, const Scenario& scenario, Mapping mapping,
            const std::optional<PricedClock>& clock, const Progress& progress, const Feeder& feeder,
            bool& counts) {
  LiveSettings live = trace.starting_settings(scenario);
  const std::unique_ptr<Collector> collector =
      scenario.model->make_collector(&meter, live, mapping);
  if (trace.model().runtime().lacks_cleaners_writes()) collector->stand_in_for_cleaners();
  collector->leave_unwritten(trace.summary().ending.unwritten);
  if (clock) collector->use_clock(*clock);
  PhaseSplitter splitter(*collector, meter, trace.summary(), scenario.slices, counts);
  feeder ? feeder(splitter, *collector) : trace.read(splitter, progress);
  std::vector<PhaseOutcome> phases = splitter.finish();
  Outcome outcome{splitter.statistics(), {}, live.values(), live.set_by_program()};
  for (const PhaseOutcome& phase : phases) outcome.accounts += phase.accounts;
  if (phases.size() > 1 || scenario.slices > 0) outcome.phases = std::move(phases);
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
  bool counts = !trace.summary().ending.window;
  const CollectionObserver observe = [&](const CollectionRecord& collection, const Ledger& ledger) {
    if (clock) clock->collection_ended(ledger);
    if (observer && counts) observer(collection, ledger);
  };
  if (!cache)
    return run(WorkMeter(observe), trace, scenario, mapping, clock, progress, feeder, counts);
  return run(CacheMeter(observe, cache->geometry, cache->sampling), trace, scenario, mapping, clock,
             progress, feeder, counts);
}

}  // namespace gcsim

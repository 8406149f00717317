#include "sim/replay.hpp"

#include "sim/runtime.hpp"

namespace gcsim {
namespace {

template <Meter M>
Outcome run(M meter, const Trace& trace, const Scenario& scenario, Mapping mapping,
            const Progress& progress) {
  LiveSettings live = trace.starting_settings(scenario);
  const std::unique_ptr<Collector> collector =
      scenario.model->make_collector(&meter, live, mapping);
  if (trace.model().runtime().lacks_cleaners_writes()) collector->stand_in_for_cleaners();
  collector->leave_unwritten(trace.summary().ending.unwritten);
  PhaseSplitter splitter(*collector, meter, trace.summary(), scenario.slices);
  trace.read(splitter, progress);
  std::vector<PhaseOutcome> phases = splitter.finish();
  Outcome outcome{collector->statistics(), {}, live.values(), live.set_by_program()};
  for (const PhaseOutcome& phase : phases) outcome.accounts += phase.accounts;
  if (phases.size() > 1 || scenario.slices > 0) outcome.phases = std::move(phases);
  return outcome;
}

}  // namespace

Outcome replay(const Trace& trace, const Scenario& scenario, const Machine& machine,
               const CollectionObserver& observer, const Progress& progress) {
  const auto& [cache, mapping] = machine;
  if (!cache) return run(WorkMeter(observer), trace, scenario, mapping, progress);
  return run(CacheMeter(observer, cache->geometry, cache->sampling), trace, scenario, mapping,
             progress);
}

}  // namespace gcsim

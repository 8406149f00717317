#include "sim/replay.hpp"

#include "heap/ocaml4.hpp"

namespace gcsim {
namespace {

template <Meter M>
Outcome run(M meter, const TraceFile& trace, const Scenario& scenario, Mapping mapping,
            const Progress& progress) {
  LiveSettings live(scenario.model->settings, trace.header().settings, scenario.pinned);
  Ocaml4<M> collector(meter, live, scenario.model->mark_loop, mapping);
  trace.read(collector, progress);
  const Statistics statistics = collector.finish();
  return {statistics, meter.close(), live.values(), live.set_by_program()};
}

}  // namespace

Outcome replay(const TraceFile& trace, const Scenario& scenario, const Machine& machine,
               const CollectionObserver& observer, const Progress& progress) {
  const auto& [cache, mapping] = machine;
  if (!cache) return run(WorkMeter(observer), trace, scenario, mapping, progress);
  return run(CacheMeter(observer, cache->geometry, cache->sampling), trace, scenario, mapping,
             progress);
}

}  // namespace gcsim

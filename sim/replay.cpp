#include "sim/replay.hpp"

#include "sim/collectors.hpp"

namespace gcsim {
namespace {

template <Meter M>
Outcome run(M meter, const TraceFile& trace, const Scenario& scenario, Mapping mapping,
            const Progress& progress) {
  LiveSettings live = starting_settings(*scenario.model, trace.header(), scenario.pinned);
  const std::unique_ptr<Collector> collector =
      make_collector(*scenario.model, &meter, live, mapping);
  trace.read(*collector, progress);
  const Statistics statistics = collector->statistics();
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

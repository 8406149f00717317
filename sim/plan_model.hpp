// Makes a plan, which is a stop-the-world collector, fit for a Model.
#pragma once

#include "heap/graph/plan_collector.hpp"
#include "sim/model.hpp"

namespace gcsim {

template <template <class> class P>
struct DrivenPlan {
  template <class M>
  using Kind = PlanCollector<M, P<M>>;
};

template <template <class> class P>
std::unique_ptr<Collector> plan_collector(AnyMeter meter, LiveSettings& live, Mapping /*mapping*/) {
  return instantiate<DrivenPlan<P>::template Kind>(meter, live.values());
}

}  // namespace gcsim

#include "heap/plans/gencopy.hpp"
#include "heap/plans/genimmix.hpp"
#include "heap/plans/genms.hpp"
#include "heap/plans/marksweep.hpp"
#include "heap/plans/plan_collector.hpp"
#include "heap/plans/semispace.hpp"
#include "heap/plans/serial.hpp"
#include "sim/collectors.hpp"

namespace gcsim {
namespace {

template <template <class> class P>
struct Driven {
  template <class M>
  using Kind = PlanCollector<M, P<M>>;
};

}  // namespace

std::unique_ptr<Collector> make_collector(PlanName plan, AnyMeter meter, LiveSettings& live,
                                          Mapping /*mapping*/) {
  switch (plan) {
    case PlanName::serial: return instantiate<Driven<Serial>::Kind>(meter, live.values());
    case PlanName::gencopy: return instantiate<Driven<GenCopy>::Kind>(meter, live.values());
    case PlanName::genms: return instantiate<Driven<GenMs>::Kind>(meter, live.values());
    case PlanName::genimmix: return instantiate<Driven<GenImmix>::Kind>(meter, live.values());
    case PlanName::semispace: return instantiate<Driven<SemiSpace>::Kind>(meter, live.values());
    case PlanName::marksweep: return instantiate<Driven<MarkSweep>::Kind>(meter, live.values());
  }
  return nullptr;
}

}  // namespace gcsim

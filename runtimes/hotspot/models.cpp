#include "runtimes/hotspot/models.hpp"

#include "runtimes/hotspot/common/jvm.hpp"
#include "runtimes/hotspot/g1/g1.hpp"
#include "runtimes/hotspot/parallel/parallel.hpp"
#include "runtimes/hotspot/serial/serial.hpp"
#include "sim/engines/thinned_engine.hpp"
#include "sim/plan_model.hpp"

namespace gcsim::hotspot {

Gc collector_of(const Model& model) {
  const std::string_view name = model.name.substr(model.name.find('-') + 1);
  return static_cast<Gc>(std::ranges::find(collector_names, name) - collector_names.begin());
}

std::vector<Model> models_of(std::span<const Family, 3> families) {
  return {
      {"hotspot-serial", families[0], setting_specs(Gc::serial),
       "eden and two survivor spaces over a compacted old generation", true,
       plan_collector<Jvm<Serial>::Plan>, thinned_engine, "hotspot-", false, with_implied_flags},
      {"hotspot-parallel", families[1], setting_specs(Gc::parallel),
       "the same with several workers, and sizes that follow the cost", true,
       plan_collector<Jvm<Parallel>::Plan>, thinned_engine, "hotspot-", true, with_implied_flags},
      {"hotspot-g1", families[2], setting_specs(Gc::g1),
       "regions, a goal for pauses, and marking beside the program", true,
       plan_collector<Jvm<G1>::Plan>, thinned_engine, "hotspot-", true, with_implied_flags}};
}

}  // namespace gcsim::hotspot

#include "runtimes/hotspot/models.hpp"

#include "runtimes/hotspot/serial.hpp"
#include "sim/engines/thinned_engine.hpp"
#include "sim/plan_model.hpp"

namespace gcsim::hotspot {

std::vector<Model> models_of(const Family& family) {
  return {{"hotspot-serial", family, serial_setting_specs(),
           "eden and two survivor spaces over a compacted old generation", true,
           plan_collector<Serial>, thinned_engine, "hotspot-17"}};
}

}  // namespace gcsim::hotspot

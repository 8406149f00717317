// How a user applies a setting to a JVM.
#pragma once

#include "sim/model.hpp"

namespace gcsim::hotspot {

std::string jvm_flags(const Scenario& scenario, Settings settings);

}  // namespace gcsim::hotspot

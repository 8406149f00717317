// Recording, measuring and calibrating on a JVM.
#pragma once

#include "sim/real_runtime.hpp"

namespace gcsim::hotspot {

const RealRuntime& real_runtime();

}  // namespace gcsim::hotspot

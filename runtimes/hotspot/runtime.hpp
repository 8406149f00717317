// OpenJDK's HotSpot JVM.
#pragma once

#include "sim/runtime.hpp"

namespace gcsim::hotspot {

const Runtime& runtime();

}  // namespace gcsim::hotspot

// Finds the least heap in which a collector runs a trace to its end.
#pragma once

#include "sim/replay.hpp"

namespace gcsim {

// By bisection, to within 1%. The model must have a setting `heap`.
Bytes minimum_heap(const Trace& trace, Scenario scenario);

}  // namespace gcsim

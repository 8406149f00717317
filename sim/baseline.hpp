// Relates a measured run to a trace.
#pragma once

#include <string>
#include <vector>

#include "sim/replay.hpp"
#include "sim/result.hpp"

namespace gcsim {

// A run to scale predictions to, and the scenario that reproduces it.
struct Baseline {
  Result measured;
  Scenario scenario;
};

// Signs that it measured something other than what was recorded. `what` begins each warning.
std::vector<std::string> mismatches(std::string_view what, const Result& measured,
                                    const TraceFile& trace);

}  // namespace gcsim

// Relates a measured run to a trace.
#pragma once

#include <string>
#include <vector>

#include "sim/replay.hpp"
#include "sim/result.hpp"

namespace gcsim {

// The settings of a measured run: those that stayed as they began are pinned, and the program is
// left to change the others again. Throws an Error if no model has such settings.
Scenario scenario_of(const Result& measured, const TraceHeader& trace);

// Signs that it measured something other than what was recorded. `what` begins each warning.
std::vector<std::string> mismatches(std::string_view what, const Result& measured,
                                    const TraceFile& trace);

}  // namespace gcsim

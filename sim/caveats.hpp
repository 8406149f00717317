// The ways in which a prediction may lie outside what was validated.
#pragma once

#include <string>
#include <vector>

#include "sim/replay.hpp"

namespace gcsim {

Warnings caveats(const Trace& trace, const Scenario& scenario, const Outcome& outcome);

}  // namespace gcsim

// Finds the scenario that reproduces a measured run.
#pragma once

#include "sim/baseline.hpp"

namespace gcsim {

// The settings of a measured run: those that stayed as they began are pinned, and the program is
// left to change the others again. Throws an Error if no model has such settings.
Scenario scenario_of(const Result& measured, const TraceHeader& trace);

inline Baseline as_baseline(const Result& measured, const TraceHeader& trace) {
  return {measured, scenario_of(measured, trace)};
}

}  // namespace gcsim

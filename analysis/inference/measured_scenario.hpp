// Finds the scenario that reproduces a measured run.
#pragma once

#include "analysis/inference/baseline.hpp"

namespace gcsim {

// The settings of a measured run: those that stayed as they began are pinned, and the program is
// left to change the others again. Throws an Error if no model has such settings.
Scenario scenario_of(const Result& measured, const TraceHeader& trace);

// The measurement at the recorded run's own settings comes first, if there is one.
Baseline as_baseline(const std::vector<Result>& measurements, const TraceFile& trace);

// Whether it is of a JVM's log, whose times are those of pauses on the wall clock.
bool has_elapsed_times(const Result& measured);

}  // namespace gcsim

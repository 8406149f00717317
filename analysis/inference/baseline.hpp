// Relates a measured run to a trace.
#pragma once

#include <string>
#include <vector>

#include "sim/replay.hpp"
#include "sim/result.hpp"

namespace gcsim {

// A measurement, and the scenario that reproduces it.
struct MeasuredSetting {
  Result measured;
  Scenario scenario;
};

// The runs that predictions are corrected by. The first is of the current settings, or the nearest.
using Baseline = std::vector<MeasuredSetting>;

// Throws if it ended or allocated so differently that its time and memory say nothing of the
// trace's run.
void check_same_work(const Result& measured, const TraceFile& trace);

// Lesser signs that it measured something other than what was recorded. `what` begins each warning.
Warnings mismatches(std::string_view what, const Result& measured, const TraceFile& trace);

// For as much work as the trace has, if either of them ended by the clock.
Result comparable(Result measured, const TraceFile& trace);

}  // namespace gcsim

// Finds the least heap in which a collector runs a trace to its end.
//
// Near that size a collector does little but collect, and a replay takes a hundred times as long.
// But a heap runs out only when it is fullest, so the search leaves out most other garbage.
#pragma once

#include <vector>

#include "sim/replay.hpp"

namespace gcsim {

// For each epoch, whether it is among those that start with the most live data. Together they
// allocate as much as is ever live, which makes a tight heap collect many times in them.
std::vector<bool> fullest_epochs(const TraceFile& trace);

// By bisection, to within 1%. The model must have a setting `heap`.
Bytes minimum_heap(const Trace& trace, Scenario scenario, const std::vector<bool>& fullest);

}  // namespace gcsim

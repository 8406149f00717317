// Whether a trace is any ground for advice. Each check throws an Error if it is not.
#pragma once

#include "analysis/sweep/goal.hpp"
#include "analysis/sweep/subject.hpp"

namespace gcsim {

// It must hold the run that the user means. A failure is part of that only if the baseline has it.
void check_is_whole(const TraceFile& trace, std::span<const Result> baseline);

// No setting keeps a program that leaks within a limit on memory.
void check_peak_is_known(Subject& subject, const Goal& goal);

}  // namespace gcsim

// Tries a sweep's advice in real runs.
#pragma once

#include "analysis/advice/answer.hpp"
#include "analysis/tune/runner.hpp"

namespace gcsim {

// Interleaves `job.runs` runs at the current settings with as many of the line, and adds what they
// show to the answer, which must have advice. Throws if they show nothing.
void verify(Job job, Answer& answer);

}  // namespace gcsim

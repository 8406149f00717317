// What a run's totals say.
#pragma once

#include "sim/result.hpp"
#include "traces/record/shared/sample.hpp"

namespace gcsim {

// Counts and times.
Result result_of(const record::Sample& sample);

}  // namespace gcsim

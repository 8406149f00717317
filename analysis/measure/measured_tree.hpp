// The measurement of a command, from those of its processes.
#pragma once

#include "sim/result.hpp"
#include "traces/record/launch.hpp"

namespace gcsim {

struct MeasuredProcess {
  Result result;
  record::Watched watched;
};

// There must be at least one process.
Result measured_tree(std::vector<MeasuredProcess> processes, record::Launch& launch,
                     const record::Target& target, int wait_status);

}  // namespace gcsim

// What this process may use of the machine. gcsim and its guests both ask here.
#pragma once

#include <cmath>
#include <string>

#include "traces/units.hpp"

namespace gcsim {

// Infinite where there is none.
struct GroupLimits {
  double memory_bytes = HUGE_VAL;
  double processors = HUGE_VAL;
};

// The least of this process's control groups and those above them, in either version. `root` goes
// before every path.
GroupLimits control_group_limits(const std::string& root = "");

Bytes physical_memory();
// The same, unless a control group allows less.
Bytes machine_memory();

}  // namespace gcsim

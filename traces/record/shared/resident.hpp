// Where the kernel's count of a process's resident memory differs from a plain run's true one.
// Both gcsim and its guests use this.
#pragma once

#include <sys/types.h>

#include <span>
#include <string_view>
#include <vector>

#include "traces/units.hpp"

namespace gcsim::record {

// A line of /proc/PID/status, such as "VmHWM". Zero if it cannot be read.
Bytes status_size(pid_t process, std::string_view name);

struct Resident {
  Bytes total;     // as the kernel counts
  Bytes gcsim;     // the shared memory and the libraries that gcsim brought
  Bytes repeated;  // pages counted again, because they are mapped twice. ZGC maps its heap thrice

  [[nodiscard]] Bytes of_program() const { return total - gcsim - repeated; }
};

// This walks the process's page tables, at some milliseconds for each GiB.
Resident resident_memory(pid_t process);

struct ResidentTogether {
  Bytes all;  // with each page counted once, and none of gcsim's
  std::vector<Resident> each;
};
ResidentTogether resident_together(std::span<const pid_t> processes);

}  // namespace gcsim::record

// What /proc tells of the processes that descend from one. Both gcsim and its keepers use this.
#pragma once

#include <sys/types.h>

#include <string>
#include <unordered_set>
#include <vector>

#include "traces/record/shared/window.hpp"
#include "traces/units.hpp"

namespace gcsim::record {

// Of all its threads, and none of its children. Zero if it is gone.
Nanoseconds cpu_time_of(pid_t process);

// The file name of its executable. Empty if it has ended, or belongs to another user.
std::string executable_of(pid_t process);

struct ProcessState {
  pid_t id = 0;
  pid_t parent = 0;
  bool is_active = false;  // running, or waiting for a CPU or a disk
  bool is_fork = false;    // it has not called exec
  std::uint64_t ignored_signals = 0;
  Nanoseconds children_cpu_time = 0;  // of those that it has waited for
  Bytes resident;

  [[nodiscard]] bool ignores(int signal) const {
    return (ignored_signals >> (signal - 1) & 1) != 0;
  }
};

class Descendants {
 public:
  explicit Descendants(pid_t ancestor) : ancestor_(ancestor) {}

  // Each comes after its parent.
  std::vector<ProcessState> look();

 private:
  pid_t ancestor_;
  std::unordered_set<pid_t> strangers_;  // they never become descendants, so are read only once
};

}  // namespace gcsim::record

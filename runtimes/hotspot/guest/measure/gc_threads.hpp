// The threads that work for a parallel or concurrent collector, known by their names.
#pragma once

#include <sys/types.h>

#include <map>

#include "traces/record/guest/stopwatch.hpp"

namespace gcsim::record::hotspot {

class GcThreads {
 public:
  // Collectors start their workers as they need them.
  void look_for_more();
  // Of all that have been found.
  Nanoseconds cpu_time();
  [[nodiscard]] const std::map<pid_t, Nanoseconds>& last_readings() const { return workers_; }

 private:
  std::map<pid_t, Nanoseconds> workers_;
  std::map<pid_t, int> strangers_;  // how often each has been looked at
};

}  // namespace gcsim::record::hotspot

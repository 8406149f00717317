// CPU time of short intervals, without a system call for each.
#pragma once

#include "traces/record/shared/window.hpp"

namespace gcsim::record {

Nanoseconds process_cpu_time();
Nanoseconds thread_cpu_time();
// In a forked child, whose CPU clocks start from zero.
void restart_stopwatches();

// Reads the wall clock, which is cheap, and takes out the time for which the thread was off the
// CPU. It learns that from the thread's CPU clock, read only around long intervals.
class Stopwatch {
 public:
  void start();
  Nanoseconds stop();

  // On the wall clock.
  [[nodiscard]] Nanoseconds started() const { return started_; }
  [[nodiscard]] Nanoseconds stopped() const { return stopped_; }
  // The thread's CPU clock at the start, to within the time that it has lately been off the CPU.
  [[nodiscard]] Nanoseconds cpu_time_at_start() const { return cpu_time_at_start_; }

 private:
  Nanoseconds started_ = 0;
  Nanoseconds cpu_time_at_start_ = 0;
  Nanoseconds stopped_ = 0;
};

}  // namespace gcsim::record

// For short stretches that threads meet in many times a millisecond. Putting one to sleep there
// would change how they interleave.
#pragma once

#include <sched.h>
#include <unistd.h>

#include <atomic>

#include "traces/record/guest/stopwatch.hpp"

namespace gcsim::record {

// Leaves the CPU to any other thread that wants it, and sleeps once the wait has been long.
template <class Condition>
void spin_until(Condition holds) {
  constexpr int patient_after = 2000;
  for (int tries = 0; !holds(); ++tries) tries < patient_after ? sched_yield() : usleep(50);
}

// It keeps the CPU for as long as a running holder may need. Yielding at once would let a thread
// run that others spin for, and a program with more threads than CPUs would be far faster for it.
class SpinLock {
 public:
  void lock() {
    constexpr Nanoseconds longest_hold = 100'000;
    if (try_lock()) return;
    for (const Nanoseconds start = wall_time(); wall_time() - start < longest_hold;) {
      if (try_lock()) return;
    }
    spin_until([&] { return try_lock(); });
  }
  bool try_lock() { return !taken_.test() && !taken_.test_and_set(std::memory_order_acquire); }
  void unlock() { taken_.clear(std::memory_order_release); }

 private:
  std::atomic_flag taken_;
};

}  // namespace gcsim::record

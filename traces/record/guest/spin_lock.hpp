// For short stretches that threads meet in many times a millisecond. Putting one to sleep there
// would change how they interleave.
#pragma once

#include <sched.h>
#include <unistd.h>

#include <atomic>

namespace gcsim::record {

// Leaves the CPU to any other thread that wants it, and sleeps once the wait has been long.
template <class Condition>
void spin_until(Condition holds) {
  constexpr int patient_after = 2000;
  for (int tries = 0; !holds(); ++tries) tries < patient_after ? sched_yield() : usleep(50);
}

class SpinLock {
 public:
  void lock() {
    spin_until([&] { return !taken_.test_and_set(std::memory_order_acquire); });
  }
  void unlock() { taken_.clear(std::memory_order_release); }

 private:
  std::atomic_flag taken_;
};

}  // namespace gcsim::record

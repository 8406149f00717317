// The calling thread's hardware counters, where the machine and its permissions offer them.
#pragma once

#include "traces/record/shared/shared_memory.hpp"

namespace gcsim::record {

class Counters {
 public:
  explicit Counters(const std::array<CounterEvent, counter_count>& events);

  // Why they do not count, as an errno value, or zero.
  [[nodiscard]] int error() const { return error_; }
  // Zeroes if they do not count, or have stopped.
  CounterValues read();

 private:
  std::array<int, counter_count> files_{};
  std::uint64_t id_ = 0;
  int error_ = 0;
  pthread_t owner_ = pthread_self();
};

}  // namespace gcsim::record

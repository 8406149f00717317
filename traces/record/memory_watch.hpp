// Finds a measured process's peak resident memory, with each page counted once.
#pragma once

#include <optional>
#include <thread>

#include "traces/record/shared_memory.hpp"

namespace gcsim::record {

// The kernel's own peak is exact, unless the process maps memory more than once. For that case a
// thread looks at the process while it has much shared memory.
class MemoryWatch {
 public:
  explicit MemoryWatch(pid_t process);

  // Ends the watch.
  std::optional<Bytes> peak(const Farewell& farewell);

 private:
  void watch(const std::stop_token& stop, pid_t process);
  void note(const Resident& memory);

  Bytes most_seen_;
  Bytes most_repeated_;
  std::jthread thread_;
};

}  // namespace gcsim::record

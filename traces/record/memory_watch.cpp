#include "traces/record/memory_watch.hpp"

#include <condition_variable>
#include <mutex>

namespace gcsim::record {

MemoryWatch::MemoryWatch(pid_t process)
    : thread_([this, process](const std::stop_token& stop) { watch(stop, process); }) {}

void MemoryWatch::watch(const std::stop_token& stop, pid_t process) {
  using Clock = std::chrono::steady_clock;
  constexpr Bytes much_shared_memory{4 << 20};
  constexpr Clock::duration shortest_rest = std::chrono::milliseconds(50);
  constexpr int rest_per_look = 20;  // so that looking takes a twentieth of a core at most
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any stopped;
  while (!stop.stop_requested()) {
    const Clock::time_point start = Clock::now();
    if (status_size(process, "RssShmem") > much_shared_memory) note(resident_memory(process));
    const Clock::duration rest = std::max(shortest_rest, rest_per_look * (Clock::now() - start));
    stopped.wait_for(lock, stop, rest, [] { return false; });
  }
}

void MemoryWatch::note(const Resident& memory) {
  most_seen_ = std::max(most_seen_, memory.of_program());
  most_repeated_ = std::max(most_repeated_, memory.repeated);
}

std::optional<Bytes> MemoryWatch::peak(const Farewell& farewell) {
  thread_ = {};
  note(farewell.resident);
  if (farewell.kernel_peak <= farewell.resident.gcsim) return {};
  const bool kernel_is_right = most_repeated_ * 100 < farewell.kernel_peak;
  return kernel_is_right ? farewell.kernel_peak - farewell.resident.gcsim : most_seen_;
}

}  // namespace gcsim::record

#include "traces/record/process_watch.hpp"

#include <condition_variable>
#include <ctime>
#include <mutex>

namespace gcsim::record {

ProcessWatch::ProcessWatch(pid_t process)
    : thread_([this, process](const std::stop_token& stop) { watch(stop, process); }) {}

void ProcessWatch::watch(const std::stop_token& stop, pid_t process) {
  using Clock = std::chrono::steady_clock;
  constexpr Bytes much_shared_memory{4 << 20};
  constexpr Clock::duration shortest_rest = std::chrono::milliseconds(50);
  constexpr int rest_per_look = 20;  // so that looking takes a twentieth of a core at most
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any stopped;
  while (!stop.stop_requested()) {
    const Clock::time_point start = Clock::now();
    read_totals(process);
    if (resident_.total == Bytes{} || status_size(process, "RssShmem") > much_shared_memory)
      note(resident_memory(process));
    const Clock::duration rest = std::max(shortest_rest, rest_per_look * (Clock::now() - start));
    stopped.wait_for(lock, stop, rest, [] { return false; });
  }
}

void ProcessWatch::read_totals(pid_t process) {
  clockid_t clock{};
  if (timespec time{};
      clock_getcpuclockid(process, &clock) == 0 && clock_gettime(clock, &time) == 0)
    cpu_nanoseconds_ = time.tv_sec * 1'000'000'000 + time.tv_nsec;
  kernel_peak_ = std::max(kernel_peak_, status_size(process, "VmHWM"));
}

void ProcessWatch::stand_in_for_exit(Farewell& farewell) {
  thread_ = {};
  farewell.totals[Flow::cpu_time] = std::max(farewell.totals[Flow::cpu_time], cpu_nanoseconds_);
  farewell.kernel_peak = kernel_peak_;
  farewell.resident = resident_;
}

void ProcessWatch::note(const Resident& memory) {
  if (memory.total > Bytes{}) resident_ = memory;
  most_seen_ = std::max(most_seen_, memory.of_program());
  most_repeated_ = std::max(most_repeated_, memory.repeated);
}

std::optional<Bytes> ProcessWatch::peak(const Farewell& farewell) {
  thread_ = {};
  note(farewell.resident);
  if (farewell.kernel_peak <= farewell.resident.gcsim) return {};
  const bool kernel_is_right = most_repeated_ * 100 < farewell.kernel_peak;
  return kernel_is_right ? farewell.kernel_peak - farewell.resident.gcsim : most_seen_;
}

}  // namespace gcsim::record

#include "traces/record/guest/counters.hpp"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "traces/record/shared/small_file.hpp"

namespace gcsim::record {
namespace {

// Far above the descriptors that the program will be given, and below the usual limit.
constexpr int lowest_file = 1000;

int open_counter(CounterEvent event, int leader) {
  perf_event_attr attributes{};
  attributes.size = sizeof attributes;
  attributes.type = event.type;
  attributes.config = event.config;
  attributes.read_format = PERF_FORMAT_GROUP;
  attributes.pinned = leader < 0;  // a multiplexed count could not be split between phases
  attributes.exclude_kernel = attributes.exclude_hv = 1;
  const auto file = static_cast<int>(syscall(SYS_perf_event_open, &attributes, 0, -1, leader, 0));
  if (file < 0) return file;
  const int moved = fcntl(file, F_DUPFD_CLOEXEC, lowest_file);
  close(file);
  return moved;
}

}  // namespace

Counters::Counters(const std::array<CounterEvent, counter_count>& events) {
  // A filter may kill the program for the mere attempt.
  if (read_small_file("/proc/self/status", 8192).find("\nSeccomp:\t0") == std::string::npos) {
    error_ = ENOSYS;
    return;
  }
  for (std::size_t i = 0; i < counter_count; ++i) {
    files_[i] = open_counter(events[i], i == 0 ? -1 : files_[0]);
    if (files_[i] >= 0) continue;
    error_ = errno;
    while (i > 0) close(files_[--i]);
    return;
  }
  ioctl(files_[0], PERF_EVENT_IOC_ID, &id_);
}

CounterValues Counters::read() {
  if (error_ != 0) return {};
  struct {
    std::uint64_t count;
    CounterValues values;
  } group{};
  // The program may have closed the descriptor and reused its number. Reading would steal input.
  std::uint64_t id = 0;
  if (pthread_equal(owner_, pthread_self()) == 0) {
    error_ = ESRCH;
  } else if (ioctl(files_[0], PERF_EVENT_IOC_ID, &id) != 0 || id != id_ ||
             ::read(files_[0], &group, sizeof group) != sizeof group) {
    error_ = EBUSY;
  }
  return group.values;
}

}  // namespace gcsim::record

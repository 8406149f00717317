#include "runtimes/hotspot/guest/measure/gc_threads.hpp"

#include <array>
#include <ctime>

#include "runtimes/hotspot/guest/vm/tasks.hpp"

namespace gcsim::record::hotspot {
namespace {

// JDK 21 has two ZGCs, and names the older one's threads with an X.
constexpr std::array name_prefixes{
    "GC Thread#", "G1 ",       "Shenandoah",   "StringDedup", "RuntimeWorker#", "ZWorker",
    "ZDriver",    "ZDirector", "ZUncommitter", "ZUnmapper",   "ZStat",          "XWorker",
    "XDriver",    "XDirector", "XUncommitter", "XUnmapper",   "XStat"};
// A thread has its parent's name until it first runs.
constexpr int looks = 3;

// The kernel's name for a thread's CPU clock, which pthread_getcpuclockid makes from a pthread_t.
clockid_t cpu_clock(pid_t thread) { return ~thread * 8 + 6; }

}  // namespace

void GcThreads::look_for_more() {
  std::map<pid_t, int> strangers;
  for (const pid_t thread : own_tasks()) {
    if (workers_.contains(thread)) continue;
    if (strangers_[thread] < looks && has_name(thread, name_prefixes)) {
      workers_[thread] = 0;
    } else {
      strangers[thread] = std::min(looks, strangers_[thread] + 1);
    }
  }
  strangers_ = std::move(strangers);
}

Nanoseconds GcThreads::cpu_time() {
  Nanoseconds total = 0;
  for (auto& [thread, time] : workers_) {
    timespec now{};
    if (clock_gettime(cpu_clock(thread), &now) == 0)
      time = std::max(time, now.tv_sec * 1'000'000'000 + now.tv_nsec);
    total += time;
  }
  return total;
}

}  // namespace gcsim::record::hotspot

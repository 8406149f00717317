#include "runtimes/hotspot/guest/gc_threads.hpp"

#include <dirent.h>

#include <array>
#include <cstdlib>
#include <ctime>
#include <memory>
#include <string>

#include "traces/record/guest/small_file.hpp"

namespace gcsim::record::hotspot {
namespace {

constexpr std::array name_prefixes{"GC Thread#", "G1 ",          "ZWorker",   "ZDriver",
                                   "ZDirector",  "ZUncommitter", "ZUnmapper", "ZStat",
                                   "Shenandoah", "StringDedup"};
// A thread has its parent's name until it first runs.
constexpr int looks = 3;

bool works_for_collector(pid_t thread) {
  const std::string path = "/proc/self/task/" + std::to_string(thread) + "/comm";
  const std::string name = read_small_file(path.c_str(), 16);
  return std::ranges::any_of(name_prefixes, [&](const char* it) { return name.starts_with(it); });
}

// The kernel's name for a thread's CPU clock, which pthread_getcpuclockid makes from a pthread_t.
clockid_t cpu_clock(pid_t thread) { return ~thread * 8 + 6; }

}  // namespace

void GcThreads::look_for_more() {
  const std::unique_ptr<DIR, int (*)(DIR*)> tasks(opendir("/proc/self/task"), closedir);
  if (!tasks) return;
  std::map<pid_t, int> strangers;
  while (const dirent* task = readdir(tasks.get())) {
    const pid_t thread = std::atoi(task->d_name);
    if (thread == 0 || workers_.contains(thread)) continue;
    if (strangers_[thread] < looks && works_for_collector(thread)) {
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

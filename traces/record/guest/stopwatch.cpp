#include "traces/record/guest/stopwatch.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <ctime>

namespace gcsim::record {
namespace {

// Reading the CPU clock is a system call, so a thread that keeps its CPU seldom does it. One that
// has lately been away does it around any interval that could hide a preemption.
constexpr Nanoseconds shortest_absence = 250'000;
constexpr Nanoseconds restless_period = 200'000'000;
constexpr Nanoseconds calm_interval = 2'000'000;
constexpr Nanoseconds calm_reading_age = 20'000'000;

Nanoseconds read(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

long context_switches() {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_nvcsw + usage.ru_nivcsw;
}

struct Reading {
  Nanoseconds wall = 0;
  Nanoseconds cpu = 0;
  Nanoseconds restless_until = 0;
  long switches = 0;

  [[nodiscard]] bool restless() const { return wall < restless_until; }
  // Returns for how long the thread was off the CPU since the last time.
  Nanoseconds renew() {
    const Reading before = *this;
    wall = read(CLOCK_MONOTONIC);
    switches = context_switches();
    // Reading the CPU clock ends a used-up time slice before the tick would, which changes how
    // long threads that share a CPU wait for each other.
    if (restless() && switches == before.switches) {
      cpu += wall - before.wall;
      return 0;
    }
    cpu = read(CLOCK_THREAD_CPUTIME_ID);
    const Nanoseconds away = (wall - before.wall) - (cpu - before.cpu);
    if (away > shortest_absence && before.wall > 0) restless_until = wall + restless_period;
    return away;
  }
};
thread_local Reading reading;

}  // namespace

Nanoseconds process_cpu_time() { return read(CLOCK_PROCESS_CPUTIME_ID); }

Nanoseconds thread_cpu_time() { return read(CLOCK_THREAD_CPUTIME_ID); }

void restart_stopwatches() { reading = {}; }

void Stopwatch::start() {
  started_ = wall_time();
  if (started_ - reading.wall >= (reading.restless() ? shortest_absence : calm_reading_age)) {
    reading.renew();
    started_ = wall_time();
  }
  cpu_time_at_start_ = reading.cpu + (started_ - reading.wall);
}

Nanoseconds Stopwatch::stop() {
  stopped_ = wall_time();
  const Nanoseconds elapsed = stopped_ - started_;
  if (elapsed < (reading.restless() ? shortest_absence : calm_interval)) return elapsed;
  return std::clamp<Nanoseconds>(elapsed - reading.renew(), 0, elapsed);
}

}  // namespace gcsim::record

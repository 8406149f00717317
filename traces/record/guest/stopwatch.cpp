#include "traces/record/guest/stopwatch.hpp"

#include <algorithm>
#include <ctime>

namespace gcsim::record {
namespace {

// A preempted thread is usually away for longer than this.
constexpr Nanoseconds long_interval = 250'000;

Nanoseconds read(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

struct Reading {
  Nanoseconds wall = 0;
  Nanoseconds cpu = 0;
};
thread_local Reading last_reading;

void take_reading() { last_reading = {read(CLOCK_MONOTONIC), read(CLOCK_THREAD_CPUTIME_ID)}; }

}  // namespace

Nanoseconds wall_time() { return read(CLOCK_MONOTONIC); }
Nanoseconds process_cpu_time() { return read(CLOCK_PROCESS_CPUTIME_ID); }

void Stopwatch::start() {
  started_ = wall_time();
  if (started_ - last_reading.wall < long_interval) return;
  take_reading();
  started_ = wall_time();
}

Nanoseconds Stopwatch::stop() {
  stopped_ = wall_time();
  const Nanoseconds elapsed = stopped_ - started_;
  if (elapsed < long_interval) return elapsed;
  const Reading before = last_reading;
  take_reading();
  const Nanoseconds away = (last_reading.wall - before.wall) - (last_reading.cpu - before.cpu);
  return std::clamp<Nanoseconds>(elapsed - away, 0, elapsed);
}

}  // namespace gcsim::record

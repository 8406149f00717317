// The stretch of a run that is recorded or measured, as gcsim and its guests share it.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <limits>

#include "traces/units.hpp"

namespace gcsim::record {

using Nanoseconds = std::int64_t;
inline constexpr Nanoseconds never = std::numeric_limits<Nanoseconds>::max();

// The same in every process.
inline Nanoseconds wall_time() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

constexpr double in_seconds(Nanoseconds time) { return static_cast<double>(time) * 1e-9; }
constexpr Nanoseconds from_seconds(double seconds) {
  return static_cast<Nanoseconds>(seconds * 1e9);
}

// gcsim sets each time once it knows it. Until then it is `never`.
struct WindowTimes {
  bool wanted;
  std::atomic<Nanoseconds> origin;  // the start of the command, or of its load
  std::atomic<Nanoseconds> opens;
  std::atomic<Nanoseconds> closes;
};

// How far one recorder has got. Each time is zero until it has come.
struct WindowProgress {
  std::atomic<Nanoseconds> reached;  // it starts to write down the heap
  std::atomic<Nanoseconds> opened;
  std::atomic<Nanoseconds> closed;
  Bytes peak_before;  // of resident memory

  // The time that it took to write down the heap is not part of the window.
  [[nodiscard]] bool is_over(const WindowTimes& times, Nanoseconds by = 0) const {
    const Nanoseconds since = reached;
    const Nanoseconds until = opened;
    if (since != 0 && until == 0) return false;
    return wall_time() - (since == 0 ? 0 : until - since) - by >= times.closes;
  }
};

}  // namespace gcsim::record

// Pause percentiles and minimum mutator utilisation, in memory that does not grow with the run.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

#include "sim/result.hpp"

namespace gcsim {

// The share of requests that may wait longer than `delay_seconds`.
inline constexpr double delayed_share = 0.01;

// How long a request that comes at a random moment waits for a pause to end, at the 99th
// percentile. `each_pause` calls its argument with each length, and how many pauses have it.
template <class EachPause>
double delay_of(EachPause each_pause, double wall_seconds) {
  // Newton's method. The time for which a longer wait lies ahead is convex, and linear in pieces.
  for (double delay = 0, before = HUGE_VAL;;) {
    double longer = 0, beyond = 0;
    each_pause([&](double seconds, double count) {
      longer += count * (seconds > delay);
      beyond += count * std::max(seconds - delay, 0.0);
    });
    if (beyond <= delayed_share * wall_seconds || longer == std::exchange(before, longer))
      return delay;
    delay += (beyond - delayed_share * wall_seconds) / longer;
  }
}

class Pauses {
 public:
  // The program ran for `mutator_seconds` since the last collection, then waited for another.
  // With no time in between, that is the same pause going on.
  void add(double mutator_seconds, double seconds);
  // Without the length of the run on the wall clock, there is no paused share and no delay.
  void report(Result& result, double total_seconds, double wall_seconds = 0);

 private:
  struct Interval {
    double start;
    double end;
  };

  // The window that has the most pause time in it is one that ends where a pause does.
  struct Window {
    double length;
    std::deque<Interval> pauses{};
    double paused = 0;
    double worst = 0;

    void add(Interval pause);
  };

  void close();
  [[nodiscard]] double length_at(std::size_t bucket) const;
  [[nodiscard]] double percentile(double fraction) const;

  Interval open_{0, 0};
  std::uint64_t count_ = 0;
  double paused_ = 0;
  double longest_ = 0;
  std::vector<std::uint64_t> histogram_;
  std::array<Window, 4> windows_{{{1e-3}, {1e-2}, {1e-1}, {1}}};
};

}  // namespace gcsim

// Pause percentiles and minimum mutator utilisation, in memory that does not grow with the run.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <vector>

#include "sim/result.hpp"

namespace gcsim {

class Pauses {
 public:
  // The program ran for `mutator_seconds` since the last collection, then waited for another.
  // With no time in between, that is the same pause going on.
  void add(double mutator_seconds, double seconds);
  // Without the length of the run on the wall clock, there is no paused share.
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
  [[nodiscard]] double percentile(double fraction) const;

  Interval open_{0, 0};
  std::uint64_t count_ = 0;
  double paused_ = 0;
  double longest_ = 0;
  std::vector<std::uint64_t> histogram_;
  std::array<Window, 4> windows_{{{1e-3}, {1e-2}, {1e-1}, {1}}};
};

}  // namespace gcsim

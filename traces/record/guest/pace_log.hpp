// How the program's own time went by as it allocated. A JVM starts slowly, and a policy that sizes
// the heap by the share of pauses sees that.
#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "traces/record/guest/stopwatch.hpp"
#include "traces/units.hpp"

namespace gcsim::record {

class PaceLog {
 public:
  void pause_begins() { ran_ += wall_time() - resumed_; }
  void pause_ends(Bytes allocated) {
    marks_.push_back({allocated.real(), static_cast<double>(ran_) * 1e-9});
    resumed_ = wall_time();
  }

  // At equal steps of allocation, to the end of the run.
  void write(Bytes allocated, std::span<double> seconds) {
    pause_begins();
    pause_ends(allocated + word_size);
    auto after = marks_.begin() + 1;
    for (std::size_t i = 0; i < seconds.size(); ++i) {
      const double bytes =
          allocated.real() * static_cast<double>(i) / static_cast<double>(seconds.size() - 1);
      while (after->bytes <= bytes && after + 1 != marks_.end()) ++after;
      const Mark before = after[-1];
      seconds[i] = std::lerp(before.seconds, after->seconds,
                             (bytes - before.bytes) / (after->bytes - before.bytes));
    }
  }

 private:
  struct Mark {
    double bytes, seconds;
  };

  std::vector<Mark> marks_{{0, 0}};
  Nanoseconds ran_ = 0;
  Nanoseconds resumed_ = wall_time();
};

}  // namespace gcsim::record

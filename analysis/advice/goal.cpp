#include "analysis/advice/goal.hpp"

#include <algorithm>
#include <cmath>

namespace gcsim {

const std::array<LimitKind, 4>& limit_kinds() {
  static const std::array<LimitKind, 4> kinds{
      {{&Goal::memory_bytes, "memory_bytes", "Peak memory", "within {}",
        figure_spec("peak_resident_bytes"), figure_spec("peak_resident_bytes_high")},
       {&Goal::pause_seconds, "pause_seconds", "Longest pause", "with pauses of at most {}",
        figure_spec("max_seconds"), figure_spec("max_seconds_high")},
       {&Goal::p99_seconds, "p99_seconds", "99th percentile pause", "with 99% of pauses within {}",
        figure_spec("p99_seconds"), figure_spec("p99_seconds_high")},
       {&Goal::gc_share, "gc_share", "GC share", "with a GC share of at most {}",
        figure_spec("gc_share"), figure_spec("gc_share_high")}}};
  return kinds;
}

double LimitKind::after_window(const Result& predicted) const {
  if (!predicted.window || limit == &Goal::gc_share) return 0;
  if (limit == &Goal::memory_bytes) return predicted.memory_in_the_long_run() + extra(predicted);
  return limit == &Goal::pause_seconds ? predicted.window->coming_max_seconds
                                       : predicted.window->coming_p99_seconds;
}

double Goal::excess(const Result& result) const {
  double most = result.out_of_memory || result.near_out_of_memory ? HUGE_VAL : 0;
  for (const LimitKind& kind : limit_kinds()) most = std::max(most, kind.excess(*this, result));
  return most;
}

std::pair<double, double> Goal::rank(const Result& result) const {
  const double seconds = result.command_seconds();
  const double bytes = result.memory_in_the_long_run() + result.memory.extra_bytes.value_or(0);
  return least_memory ? std::pair{bytes, seconds} : std::pair{seconds, bytes};
}

}  // namespace gcsim

#include "analysis/advice/goal.hpp"

#include <algorithm>
#include <cmath>

namespace gcsim {
namespace {

// With no limit on memory, the line may take so many times today's.
constexpr double usual_room = 2;
// Each doubling of the other cost is worth 1% of the one that is minimised, and each setting that
// the line changes 0.2%.
constexpr double worth_of_a_doubling = 0.01, worth_of_a_change = 0.002;

}  // namespace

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

double LimitKind::to_come(const Result& predicted) const {
  if (limit == &Goal::memory_bytes)
    return std::max(predicted.bytes_if_peaks_meet,
                    predicted.window ? predicted.steady_command_bytes() : 0);
  if (!predicted.window || limit == &Goal::gc_share) return 0;
  return limit == &Goal::pause_seconds ? predicted.window->coming_max_seconds
                                       : predicted.window->coming_p99_seconds;
}

Goal Goal::around(const Result& current) const {
  Goal it = *this;
  it.current_model = current.model;
  it.current_settings = current.settings;
  it.guards = {};
  if (memory_bytes && !same_input) {
    // Where today's settings fit this input only, the line is no worse.
    const bool fits_now = !current.window && current.command_bytes() <= memory_bytes;
    it.guards.steady_bytes = std::max(*memory_bytes, fits_now ? bytes_of(current) : 0);
  } else if (is_open && !saves_memory()) {
    (same_input ? it.guards.peak_bytes : it.guards.steady_bytes) = usual_room * bytes_of(current);
  }
  if (p99_seconds && !pause_seconds) it.guards.pause_seconds = current.pauses.max_seconds;
  return it;
}

double Goal::excess_over_guards(const Result& result) const {
  if (result.kind == Result::Kind::measured) return 0;
  const auto over = [](double figure, Figure guard) { return guard > 0.0 ? figure / *guard : 0; };
  return std::max({over(result.steady_command_bytes(), guards.steady_bytes),
                   over(result.command_bytes(), guards.peak_bytes),
                   over(result.pauses.max_seconds.value_or(0), guards.pause_seconds)});
}

double Goal::excess(const Result& result) const {
  if (result.out_of_memory || result.near_out_of_memory) return HUGE_VAL;
  double most = excess_over_guards(result);
  for (const LimitKind& kind : limit_kinds()) most = std::max(most, kind.excess(*this, result));
  return most;
}

std::pair<double, double> Goal::rank(const Result& result) const {
  double cost = result.command_seconds();
  double other = bytes_of(result);
  if (least_memory) std::swap(cost, other);
  if (!is_open || current_model.empty()) return {cost, other};
  const auto changes =
      (result.model != current_model) + std::ranges::count_if(result.settings, [&](const auto& it) {
        const auto now = current_settings.find(it.first);
        return now != current_settings.end() && now->second != it.second;
      });
  return {cost * std::exp(worth_of_a_doubling * std::log2(std::max(other, 1e-9)) +
                          worth_of_a_change * static_cast<double>(changes)),
          other};
}

}  // namespace gcsim

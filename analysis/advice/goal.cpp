#include "analysis/advice/goal.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/inference/sightings.hpp"

namespace gcsim {
namespace {

// With no limit on memory, the line may take so many times today's.
constexpr double usual_room = 2;
// Each doubling of the other cost is worth 1% of the one that is minimised, and each setting that
// the line changes 0.2%.
constexpr double worth_of_a_doubling = 0.01, worth_of_a_change = 0.002;

double over(double figure, Figure guard) { return guard > 0.0 ? figure / *guard : 0; }

}  // namespace

const std::array<LimitKind, 6>& limit_kinds() {
  static const std::array<LimitKind, 6> kinds{
      {{&Goal::memory_bytes, "memory_bytes", "Peak memory", "within {}",
        figure_spec("peak_resident_bytes"), figure_spec("peak_resident_bytes_high")},
       {&Goal::pause_seconds, "pause_seconds", "Longest pause", "with pauses of at most {}",
        figure_spec("max_seconds"), figure_spec("max_seconds_high")},
       {&Goal::p99_seconds, "p99_seconds", "99th percentile pause", "with 99% of pauses within {}",
        figure_spec("p99_seconds"), figure_spec("p99_seconds_high")},
       {&Goal::gc_share, "gc_share", "GC share", "with a GC share of at most {}",
        figure_spec("gc_share"), figure_spec("gc_share_high")},
       {&Goal::paused_share, "paused_share", "Wall clock in pauses",
        "with at most {} of the wall clock in pauses", figure_spec("paused_share"),
        figure_spec("paused_share_high")},
       {&Goal::delay_seconds, "delay_seconds", "Delay", "with a delay of at most {}",
        figure_spec("delay_seconds"), figure_spec("delay_seconds_high")}}};
  return kinds;
}

double beside_heap(const Result& it) {
  const auto& memory = it.memory;
  return std::max(
      *memory.full_heap_bytes - *memory.heap_limit_bytes - memory.peak_off_heap_bytes.value_or(0),
      0.0);
}

double compiler_margin(double beside_heap) {
  constexpr double least = 20 << 20, share = 0.2;
  return std::max(least, share * beside_heap);
}

double compiler_margin(const Result& it) {
  const double seen = it.memory.compiler_peak_bytes.value_or(0);
  return seen + compiler_margin(beside_heap(it) + seen);
}

double LimitKind::to_come(const Result& predicted) const {
  if (limit == &Goal::memory_bytes)
    return std::max(predicted.bytes_if_peaks_meet,
                    predicted.window ? predicted.steady_command_bytes() : 0);
  if (!predicted.window || figure.measure == Measure::share) return 0;
  if (limit == &Goal::delay_seconds) return predicted.window->coming_delay_seconds;
  return limit == &Goal::pause_seconds ? predicted.window->coming_max_seconds
                                       : predicted.window->coming_p99_seconds;
}

Goal Goal::around(const Result& current) const {
  Goal it = *this;
  it.current_model = current.model;
  it.current_settings = current.settings;
  it.guards = {};
  if (is_open) it.guards.container_bytes = memory_bytes;
  if (memory_bytes && !same_input) {
    // Where today's settings fit this input only, the line is no worse.
    const bool fits_now =
        !current.window && !sizes_container(current) && current.command_bytes() <= memory_bytes;
    it.guards.steady_bytes = std::max(*memory_bytes, fits_now ? bytes_of(current) : 0);
  } else if (is_open && !saves_memory()) {
    (same_input ? it.guards.peak_bytes : it.guards.steady_bytes) = usual_room * bytes_of(current);
  }
  if (p99_seconds && !pause_seconds) it.guards.pause_seconds = current.pauses.max_seconds;
  return it;
}

double Goal::bytes_of(const Result& result) const {
  if (same_input && !result.window) return result.command_bytes();
  const double full = sizes_container(result) ? *result.memory.full_heap_bytes : 0;
  return std::max(result.steady_command_bytes(), full + result.memory.extra_bytes.value_or(0));
}

// The compiler's peak is a part of the range, unless that is narrower.
Bytes Goal::container_limit(const Result& result) const {
  if (!sizes_container(result)) return {};
  const auto& memory = result.memory;
  const double range = memory.peak_resident_bytes_high.value_or(0) - *memory.peak_resident_bytes;
  const double wanted = bytes_of(result) + std::max(compiler_margin(result), range);
  const double most =
      excess_over_container(result) > 1 ? HUGE_VAL : memory_bytes.value_or(HUGE_VAL);
  constexpr double mebibyte = 1 << 20;
  return Bytes{static_cast<std::uint64_t>(std::min(std::ceil(wanted / mebibyte) * mebibyte, most))};
}

double Goal::excess_over_container(const Result& result) const {
  if (!sizes_container(result)) return 0;
  return over(bytes_of(result) + compiler_margin(result), guards.container_bytes);
}

// A run has its steady memory only where it stands for a prediction.
double Goal::excess_over_guards(const Result& result) const {
  if (result.kind == Result::Kind::measured && !result.memory.steady_resident_bytes) return 0;
  return std::max({excess_over_container(result),
                   over(result.steady_command_bytes(), guards.steady_bytes),
                   over(result.command_bytes(), guards.peak_bytes),
                   over(result.pauses.max_seconds.value_or(0), guards.pause_seconds)});
}

double Goal::excess(const Result& result) const {
  double most = expected_excess(result);
  for (const LimitKind& kind : limit_kinds()) most = std::max(most, kind.excess(*this, result));
  return most;
}

double Goal::expected_excess(const Result& result) const {
  if (result.out_of_memory || result.near_out_of_memory ||
      (is_about_pauses() && result.misses_its_pauses()))
    return HUGE_VAL;
  double most = excess_over_guards(result);
  for (const LimitKind& kind : limit_kinds())
    most = std::max(most, over(kind.value(result).value_or(0), this->*kind.limit));
  return most;
}

std::pair<double, double> Goal::rank(const Result& result) const {
  double cost = result.command_seconds();
  double other = bytes_of(result);
  if (least_memory()) std::swap(cost, other);
  // Requests also queue for the CPU, so a shorter delay must not cost as large a share of that.
  if (least == Objective::delay) cost *= delay_to_expect(result) + unnoticed_delay;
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

#include "analysis/sweep/refinement.hpp"

#include <cmath>

namespace gcsim {

Refinement::Refinement(std::span<const Observation> replayed)
    : time_("total_seconds", replayed, {0.005, 0.02, 0.005, 0}),
      memory_("peak_resident_bytes", replayed, {0.01, 0.06, 0.03, 0}),
      longest_pause_("max_seconds", replayed, {0.2, 0.3, 0.1, 0}),
      long_pauses_("p99_seconds", replayed, {0.2, 0.3, 0.1, 0}) {}

Result Refinement::of(Result estimate) const {
  const Place place(estimate);
  const double time = time_.factor(place);
  const double memory = memory_.factor(place);
  const double longest = longest_pause_.factor(place);
  const double long_ones = long_pauses_.factor(place);
  for (const FigureSpec& spec : figure_specs()) {
    Figure& figure = spec.of(estimate);
    if (figure && spec.section == "time" && spec.measure == Measure::seconds) *figure *= time;
    if (figure && spec.key.starts_with("peak_resident")) figure = std::round(*figure * memory);
    if (figure && spec.key.starts_with("max_seconds")) *figure *= longest;
    if (figure && spec.key.starts_with("p99_seconds")) *figure *= long_ones;
  }
  for (auto& row : estimate.activity_seconds) row.second *= time;
  return estimate;
}

}  // namespace gcsim

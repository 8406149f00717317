#include "analysis/inference/refinement.hpp"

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
  for (const FigureSpec& spec : figure_specs()) {
    Figure& figure = spec.of(estimate);
    if (figure && spec.section == Section::time && spec.measure == Measure::seconds)
      *figure *= time;
  }
  auto& memory = estimate.memory;
  for (Figure* it : {&memory.peak_resident_bytes, &memory.peak_resident_bytes_low,
                     &memory.peak_resident_bytes_high}) {
    if (*it) *it = std::round(**it * memory_.factor(place));
  }
  auto& pauses = estimate.pauses;
  scale_figures({&pauses.max_seconds, &pauses.max_seconds_high}, longest_pause_.factor(place));
  scale_figures({&pauses.p99_seconds, &pauses.p99_seconds_high}, long_pauses_.factor(place));
  for (auto& row : estimate.activity_seconds) row.second *= time;
  return estimate;
}

}  // namespace gcsim

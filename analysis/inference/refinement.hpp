// Brings the fast engine's estimates into line with the exact replays near them, so that a table
// which mixes the two ranks them fairly.
#pragma once

#include <span>

#include "analysis/inference/figure_trend.hpp"

namespace gcsim {

class Refinement {
 public:
  // Each is an estimate, with the exact replay as its measurement.
  explicit Refinement(std::span<const Observation> replayed);

  [[nodiscard]] Result of(Result estimate) const;

 private:
  FigureTrend time_;
  FigureTrend memory_;
  FigureTrend longest_pause_;
  FigureTrend long_pauses_;
};

}  // namespace gcsim

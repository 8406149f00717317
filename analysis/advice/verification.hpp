// Judges the advised lines by real runs with those very lines.
#pragma once

#include "analysis/advice/advice.hpp"
#include "analysis/measure/measure.hpp"

namespace gcsim {

struct Verification {
  Result current;
  Result best;
  bool limits_held;  // in every run

  Verification(std::span<const Result> current_runs, std::span<const Result> best_runs,
               const Goal& goal);
  [[nodiscard]] Gain gain() const;  // its error is the runs' noise
};

// Throws unless the run was on the scenario's model and settings.
void check_effect(const Scenario& scenario, const Result& run);

}  // namespace gcsim

// Runs a program with the very lines that are advised, and judges them by that.
#pragma once

#include "analysis/measure/measure.hpp"
#include "analysis/sweep/advice.hpp"

namespace gcsim {

struct Verification {
  Result current;
  Result best;
  bool limits_held;  // in every run

  Verification(std::span<const Result> current_runs, std::span<const Result> best_runs,
               const Goal& goal);
  [[nodiscard]] Gain gain() const;  // its error is the runs' noise
};

// Only a line of source has to be stood in for, by settings that are forced from within.
MeasuredRun measure_with(record::Target target, const PasteLines& lines);

// Throws unless the run was on the scenario's model and settings.
void check_effect(const Scenario& scenario, const Result& run);

// Interleaves so many runs of each. Throws if one fails.
Verification verify(const record::Target& target, const Scenario& best, const PasteLines& lines,
                    const Goal& goal, std::size_t runs);

}  // namespace gcsim

// Finds the best setting for a command by simulation and a few real runs. See docs/tuning.md.
#pragma once

#include "analysis/advice/answer.hpp"
#include "analysis/tune/runner.hpp"

namespace gcsim {

// The recording, the current settings, a test of what the program sets itself, and a candidate.
inline constexpr std::size_t least_tuning_runs = 5;

// Told of the answer as soon as it lacks only its sites.
using Decided = std::function<void(const Answer&)>;

Answer tune(const Job& job, const Goal& goal, const PredictionOptions& options,
            const Reporter& report, const Decided& decided);

}  // namespace gcsim

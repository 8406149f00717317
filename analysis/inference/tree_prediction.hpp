// Predicts a tree of processes by a replay of each.
#pragma once

#include "analysis/inference/predictor.hpp"
#include "analysis/results/workload.hpp"

namespace gcsim {

// Before any correction.
Result price_tree(const Workload& tree, const PredictionOptions& options, const Scenario& scenario,
                  const Progress& progress = {});

// Of the tree's recording. It finishes the tree's results, and replays nothing itself.
Predictor predictor_of_tree(const Workload& tree, const PredictionOptions& options,
                            const Baseline& baseline, const Progress& progress = {});

}  // namespace gcsim

#include "analysis/inference/tree_prediction.hpp"

#include <oneapi/tbb/task_arena.h>

#include <mutex>

#include "sim/parallel.hpp"

namespace gcsim {

Result price_tree(const Workload& tree, const PredictionOptions& options, const Scenario& scenario,
                  const Progress& progress) {
  std::vector<Result> parts(tree.size());
  std::mutex mutex;
  double done = 0;
  for_each_index(tree.size(), [&](std::size_t i) {
    // Isolated, so that a thread that waits does not take up another trace and its memory.
    tbb::this_task_arena::isolate([&] {
      parts[i] = Predictor(tree.process(i), options)
                     .price_with_steady_memory(tree.scenario_for(i, scenario));
    });
    const std::scoped_lock lock(mutex);
    if (progress) progress(++done / static_cast<double>(tree.size()));
  });
  return tree.whole(std::move(parts));
}

Predictor predictor_of_tree(const Workload& tree, const PredictionOptions& options,
                            const Baseline& baseline, const Progress& progress) {
  Predictor predictor(tree.recording(), options);
  predictor.correct_by(baseline,
                       [&](const Scenario& it) { return price_tree(tree, options, it, progress); });
  return predictor;
}

}  // namespace gcsim

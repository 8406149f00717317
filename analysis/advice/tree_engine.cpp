#include "analysis/advice/tree_engine.hpp"

#include <oneapi/tbb/task_arena.h>

#include "sim/parallel.hpp"

namespace gcsim {
namespace {

// Isolated, so that a thread that waits for one trace's work takes up neither another trace and its
// memory, nor a task that would wait for the same.
void for_each_process(const Workload& tree, const std::function<void(std::size_t)>& work) {
  tbb::this_task_arena::isolate([&] {
    for_each_index(tree.size(),
                   [&](std::size_t i) { tbb::this_task_arena::isolate([&] { work(i); }); });
  });
}

}  // namespace

TreeEngine::TreeEngine(const Workload& tree, std::deque<ExactEngine>& exact, const Model* model)
    : tree_(tree), exact_(exact), model_(model) {
  if (model == nullptr) return;
  for (ExactEngine& it : exact) fast_.push_back(model->make_fast_engine(*model, it));
}

void TreeEngine::prepare(std::span<const Scenario> grid) {
  for_each_process(tree_, [&](std::size_t i) {
    model_ == nullptr ? exact_[i].prepare(grid) : fast_[i]->prepare(grid);
  });
}

Result TreeEngine::estimate(const Scenario& scenario) {
  std::vector<Result> parts(tree_.size());
  for_each_process(tree_, [&](std::size_t i) {
    const Scenario own = tree_.scenario_for(i, scenario);
    parts[i] = own.model == model_ ? fast_[i]->estimate(own) : exact_[i].estimate(own);
    exact_[i].add_steady_memory(*own.model, parts[i]);
  });
  return tree_.whole(std::move(parts));
}

}  // namespace gcsim

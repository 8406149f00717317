#include "analysis/advice/simulation.hpp"

#include <oneapi/tbb/task_arena.h>

#include "analysis/results/grid.hpp"
#include "analysis/results/point.hpp"
#include "sim/parallel.hpp"

namespace gcsim {
namespace {

// Makes the fast engines ready, and returns the collectors that they are of.
std::vector<const Model*> prepare_engines(std::deque<Subject>& subjects) {
  const Model& own = subjects.front().trace().model();
  std::vector<const Model*> models = own.runtime().alternatives(own);
  for_each_index(subjects.size(), [&](std::size_t part) {
    Subject& subject = subjects[part];
    for (const Model* model : models) subject.fast(*model);
    // Isolated, so that a thread that waits does not take up another trace and its memory.
    tbb::this_task_arena::isolate([&] {
      for_each_index(models.size(), [&](std::size_t i) {
        const Model* model = models[i];
        std::vector<Scenario> grid;
        for (Settings& pinned : parse_grid(model->settings, {}, model->family.default_grid))
          grid.push_back({model, std::move(pinned)});
        side_by_side([&] { subject.exact().prepare(grid); },
                     [&] { subject.fast(*model).prepare(grid); });
      });
    });
  });
  return models;
}

}  // namespace

Simulation::Simulation(std::deque<Subject>& subjects)
    : subjects_(subjects), models_(prepare_engines(subjects)) {}

Result Simulation::estimate(const Scenario& scenario) const {
  Point point;
  for (Subject& it : subjects_)
    point.parts.push_back(it.scaled(it.fast(*scenario.model), scenario));
  Result whole = point.whole();
  std::erase_if(whole.warnings, std::mem_fn(&Warning::is_answered_by_a_run));
  return whole;
}

std::optional<Result> Simulation::replay(const Scenario& scenario) const {
  Point point;
  for (const Subject& subject : subjects_) {
    const Workload& workload = subject.workload();
    std::vector<Result> parts(workload.size());
    for_each_index(parts.size(), [&](std::size_t i) {
      parts[i] = Predictor(workload.process(i), {default_profile(), false})
                     .predict(workload.scenario_for(i, scenario));
    });
    point.parts.push_back(workload.whole(std::move(parts)));
  }
  return point.whole();
}

}  // namespace gcsim

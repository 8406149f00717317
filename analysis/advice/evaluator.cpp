#include "analysis/advice/evaluator.hpp"

#include <oneapi/tbb/task_arena.h>

#include "analysis/results/grid.hpp"
#include "analysis/results/point.hpp"
#include "sim/parallel.hpp"

namespace gcsim {

Estimates::Estimates(std::deque<Subject>& subjects, std::span<const Model* const> models)
    : subjects_(subjects) {
  for_each_index(subjects_.size(), [&](std::size_t part) {
    Subject& subject = subjects_[part];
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
}

Evaluation Estimates::evaluate(const Proposal& proposal) {
  Point point;
  for (Subject& it : subjects_)
    point.parts.push_back(it.scaled(it.fast(*proposal.model), {proposal.model, proposal.changes}));
  return {point.whole()};
}

Evaluation Replays::evaluate(const Proposal& proposal) {
  Point point{std::vector<Result>(subjects_.size())};
  for_each_index(subjects_.size(), [&](std::size_t i) {
    point.parts[i] = Predictor(subjects_[i].trace(), {default_profile(), false})
                         .predict({proposal.model, proposal.changes});
  });
  return {point.whole()};
}

std::vector<const Result*> StoredRuns::runs_at(const Proposal& proposal) const {
  const Result& current = runs_.front();
  const std::string_view model =
      proposal.model == nullptr ? std::string_view(current.model) : proposal.model->name;
  const Settings settings = overlaid(current.settings, proposal.changes);
  std::vector<const Result*> found;
  for (const Result& run : runs_) {
    if (run.model == model && run.settings == settings) found.push_back(&run);
  }
  return found;
}

Evaluation StoredRuns::evaluate(const Proposal& proposal) {
  const std::vector<const Result*> found = runs_at(proposal);
  --left_;
  return {*found.at(random_() % std::max<std::size_t>(found.size(), 1))};
}

}  // namespace gcsim

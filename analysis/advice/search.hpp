// Looks for good settings by estimates. Both `tune` and a sweep with a baseline take theirs from
// it.
#pragma once

#include "analysis/advice/estimator.hpp"
#include "analysis/advice/forecast.hpp"
#include "analysis/advice/goal.hpp"
#include "analysis/results/grid.hpp"

namespace gcsim {

class Search {
 public:
  // Estimates every combination of the two settings that matter most, on each collector.
  // `first_run` is at the current settings. It may be null if those have a model.
  Search(const Estimator& estimator, Goal goal, const Result* first_run);

  // Estimates the neighbours of each collector's best, in every setting, while that gains 1%.
  void climb();

  // Runs each collector that has no model and might suit the goal once, and lets it compete.
  void try_rivals(Evaluator& runs, HeapNeeds needs);

  Forecast& forecast() { return forecast_; }
  [[nodiscard]] const Forecast& forecast() const { return forecast_; }
  [[nodiscard]] const Model& own_model() const { return *models_.front(); }
  [[nodiscard]] const std::vector<Axis>& axes(const Model& model) const {
    return spaces_.at(&model).axes;
  }
  [[nodiscard]] const Usages& usages() const { return usages_; }
  // Those that the program sets whatever it is told, once a run has shown that.
  void set_held(std::set<std::string> names) { usages_.at(&own_model()).held = std::move(names); }

  [[nodiscard]] Scenario scenario_of(const Proposal& it) const {
    return {it.is_current() ? &own_model() : it.model, it.changes};
  }
  // Its prediction, with the counts of a replay in place of the estimated ones if there is a trace.
  [[nodiscard]] Result with_exact_counts(const Proposal& proposal) const;

 private:
  struct Space {
    Settings fixed;
    std::vector<Axis> axes;  // each in order, with the current value among its own
  };

  [[nodiscard]] Space space_of(const Model& model) const;
  [[nodiscard]] std::vector<Settings> neighbours(const Scenario& scenario) const;
  // Estimates those that are new, as the real runtime would have to be given them.
  void consider(const Model& model, std::span<const Settings> settings);
  // Whether it has a change of a lesser setting that is expected to do nothing.
  [[nodiscard]] bool is_needless(const Proposal& proposal) const;
  void climb(const Model& model);

  const Estimator& estimator_;
  Goal goal_;
  std::vector<const Model*> models_;  // the program's own first
  Usages usages_;
  Forecast forecast_;
  std::map<const Model*, Space> spaces_;
  std::map<Proposal, Result> estimates_;  // also of those that are needless
};

}  // namespace gcsim

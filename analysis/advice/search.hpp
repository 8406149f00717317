// Looks for good settings by simulation alone.
#pragma once

#include "analysis/advice/forecast.hpp"
#include "analysis/advice/goal.hpp"
#include "analysis/results/grid.hpp"

namespace gcsim {

class Search {
 public:
  // Considers every combination of the two settings that matter most, on each collector.
  Search(Forecast& forecast, Goal goal);

  // Considers the neighbours of the best so far, in every setting, while that gains 1%.
  void climb();

  [[nodiscard]] const std::vector<Axis>& axes(const Model& model) const {
    return spaces_.at(&model).axes;
  }

 private:
  void climb(const Model& model);

  struct Space {
    Settings fixed;
    std::vector<Axis> axes;  // each in order, with the current value among its own
  };

  [[nodiscard]] Space space_of(const Model& model) const;
  [[nodiscard]] std::vector<Settings> neighbours(const Proposal& proposal) const;

  Forecast& forecast_;
  Goal goal_;
  std::map<const Model*, Space> spaces_;
};

}  // namespace gcsim

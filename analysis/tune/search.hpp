// Looks for good settings by simulation alone.
#pragma once

#include "analysis/sweep/goal.hpp"
#include "analysis/sweep/grid.hpp"
#include "analysis/tune/forecast.hpp"

namespace gcsim {

class Search {
 public:
  // Considers every combination of the two settings that matter most.
  Search(Forecast& forecast, Goal goal);

  // Considers the neighbours of the best so far, in every setting, until the best stays.
  void climb();

  [[nodiscard]] const std::vector<Axis>& axes() const { return axes_; }

 private:
  [[nodiscard]] std::vector<Settings> neighbours(const Settings& changes) const;

  Forecast& forecast_;
  Goal goal_;
  Settings fixed_;
  std::vector<Axis> axes_;  // each in order, with the current value among its own
};

}  // namespace gcsim

// One setting of a sweep, with a result for each trace.
#pragma once

#include <vector>

#include "sim/result.hpp"

namespace gcsim {

struct Point {
  std::vector<Result> parts;

  // Of running the programs in turn: times and counts add up, and peaks are the highest.
  [[nodiscard]] Result whole() const;
};

}  // namespace gcsim

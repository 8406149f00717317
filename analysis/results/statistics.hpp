#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace gcsim {

// Interpolates between neighbours. There must be at least one value.
inline double quantile(std::vector<double> values, double fraction) {
  std::ranges::sort(values);
  const double rank = fraction * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(rank);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)],
                   rank - std::floor(rank));
}

}  // namespace gcsim

// One setting of a sweep, with a result for each trace.
#pragma once

#include <span>
#include <vector>

#include "sim/result.hpp"
#include "traces/tree/main_process.hpp"

namespace gcsim {

struct Point {
  std::vector<Result> parts;

  // Of running the programs in turn: times and counts add up, and peaks are the highest.
  [[nodiscard]] Result whole() const;
  // The same for the processes of one command. It has the main one's settings and window.
  [[nodiscard]] Result led_by(std::size_t main) const;
};

// How many processes each executable has. The one that allocates most comes first.
Tally census_of(std::span<const Allocator> processes);

}  // namespace gcsim

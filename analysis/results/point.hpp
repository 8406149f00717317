// One setting of a sweep, with a result for each trace.
#pragma once

#include <span>
#include <vector>

#include "sim/result.hpp"

namespace gcsim {

struct Point {
  std::vector<Result> parts;

  // Of running the programs in turn: times and counts add up, and peaks are the highest.
  [[nodiscard]] Result whole() const;
  // The same for the processes of one command. It has the main one's settings and window.
  [[nodiscard]] Result led_by(std::size_t main) const;
};

// How many of the names there are of each, with the `main` one first.
Tally census_of(std::span<const std::string> executables, const std::string& main);

}  // namespace gcsim

// One Result as text.
#pragma once

#include <string>

#include "analysis/results/scope.hpp"

namespace gcsim {

std::string report(const Result& result);
// A line for each.
std::string report(const std::vector<Result>& results);

// Empty if it is not known.
std::string gc_time_per_gibibyte(const Result& result);

}  // namespace gcsim

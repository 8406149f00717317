// One Result as text.
#pragma once

#include <string>

#include "sim/result.hpp"

namespace gcsim {

// "s=1M,o=200": the two that matter most, and any other that is not the default.
std::string describe_settings(const Result& result);

std::string report(const Result& result);
// A line for each.
std::string report(const std::vector<Result>& results);

// Empty if it is not known.
std::string gc_time_per_gibibyte(const Result& result);

}  // namespace gcsim

// Results as CSV, a row for each. A figure that no result has gets no column.
#pragma once

#include <span>
#include <string>

#include "sim/result.hpp"

namespace gcsim {

std::string to_csv(std::span<const Result> results);

}  // namespace gcsim

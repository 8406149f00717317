// A comparison as text and as JSON.
#pragma once

#include "analysis/compare/compare.hpp"
#include "traces/json_fwd.hpp"

namespace gcsim {

std::string report(const Comparison& comparison);
Json to_json(const Comparison& comparison);

}  // namespace gcsim

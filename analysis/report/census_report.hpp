// What is in a trace, as text and as JSON.
#pragma once

#include "sim/model.hpp"
#include "sim/take_census.hpp"
#include "traces/json_fwd.hpp"

namespace gcsim {

Json to_json(const TraceFile& trace, const Census& census);
std::string report(const TraceFile& trace, const Census& census);

}  // namespace gcsim

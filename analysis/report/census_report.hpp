// What is in a trace, as text and as JSON.
#pragma once

#include "heap/lifetimes/census.hpp"
#include "sim/model.hpp"
#include "traces/json_fwd.hpp"

namespace gcsim {

Census take_census(const Trace& trace, const Progress& progress = {});

Json to_json(const TraceFile& trace, const Census& census);
std::string report(const TraceFile& trace, const Census& census);

}  // namespace gcsim

// What `gcsim info` says of a recording of several processes.
#pragma once

#include "traces/binary/reader.hpp"
#include "traces/json_fwd.hpp"

namespace gcsim {

std::string tree_report(const TraceFile& tree);
Json tree_json(const TraceFile& tree);

}  // namespace gcsim

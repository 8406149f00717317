// Reads the traces of GarCoSim, with an epoch for each allocation. See docs/text-traces.md.
#pragma once

#include <string_view>

#include "traces/event.hpp"
#include "traces/metadata.hpp"
#include "traces/text/lines.hpp"

namespace gcsim::garcosim {

// Empty, or a comment.
bool is_blank(std::string_view line);
// Whether it starts as a record does, and as nothing in gcsim's own text can.
bool is_record(std::string_view line);

// Its errors give the cause, and leave naming the file and line to the caller.
TraceEnding convert(text::LineReader& lines, TraceSink& sink);

}  // namespace gcsim::garcosim

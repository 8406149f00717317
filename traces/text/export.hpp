// Writes a trace as text from which import_text() makes the same records.
#pragma once

#include "traces/output_file.hpp"
#include "traces/reader.hpp"

namespace gcsim {

// The caller commits `output`.
void export_text(const TraceFile& trace, OutputFile& output);

}  // namespace gcsim

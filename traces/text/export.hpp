// Writes a trace as text from which import_text() makes the same records.
#pragma once

#include "traces/binary/reader.hpp"
#include "traces/output_file.hpp"

namespace gcsim {

// The caller commits `output`.
void export_text(const TraceFile& trace, OutputFile& output);

}  // namespace gcsim

// Loads measured runs, gcsim's own or another tool's, to be set against a trace. Errors name the
// file.
#pragma once

#include <filesystem>
#include <vector>

#include "sim/result.hpp"
#include "traces/binary/reader.hpp"

namespace gcsim {

std::vector<Result> load_measurements(const std::filesystem::path& path, const TraceHeader& trace);
// Each with the collector's and the mutator's time.
std::vector<Result> load_baseline(const std::filesystem::path& path, const TraceFile& file);
// What to tell the user about a measurement that another tool made.
Warnings caveats_of(const Result& measurement);

}  // namespace gcsim

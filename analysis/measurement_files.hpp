// Loads measured runs that are to be set against a trace. Errors name the file.
#pragma once

#include <filesystem>
#include <vector>

#include "sim/result.hpp"

namespace gcsim {

std::vector<Result> load_measurements(const std::filesystem::path& path, const TraceHeader& trace);
// Exactly one, with the collector's and the mutator's time.
Result load_baseline(const std::filesystem::path& path, const TraceHeader& trace);

}  // namespace gcsim

// Turns a text trace into a binary one. See docs/text-traces.md.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "traces/command_line.hpp"
#include "traces/warning.hpp"

namespace gcsim {

// Returns the trace's warnings. An error names the file and line, and leaves `output` as it was.
Warnings import_text(const std::filesystem::path& input, const std::filesystem::path& output,
                     Arguments arguments = Arguments::hide);

}  // namespace gcsim

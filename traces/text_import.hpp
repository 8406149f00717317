// Turns a text trace into a binary one. See docs/text-traces.md.
#pragma once

#include <filesystem>

namespace gcsim {

// An error names the file and line, and leaves `output` as it was.
void import_text(const std::filesystem::path& input, const std::filesystem::path& output);

}  // namespace gcsim

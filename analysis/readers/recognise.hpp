// Reads a profile, statistics or a GC log, whichever the file holds. See docs/reading.md.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "analysis/readers/reading.hpp"

namespace gcsim {

// Absent if the file holds no known format, or not the one named. Errors name the file.
std::optional<Reading> recognise_file(const std::filesystem::path& path,
                                      std::string_view format = "");

}  // namespace gcsim

// Explains why a command ran without any of its processes being watched.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "traces/record/launch.hpp"

namespace gcsim::record {

// The file that running `name` would execute.
std::optional<std::filesystem::path> find_program(const std::string& name);

// Null unless the program of that name is of the library's runtime.
const char* obstacle_to(const GuestLibrary& guest, const std::string& name);

std::string diagnose(const Target& target, GuestLibraries guests);

}  // namespace gcsim::record

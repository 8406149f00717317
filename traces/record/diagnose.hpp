// Explains why a command ran without any of its processes being watched.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "traces/record/launch.hpp"

namespace gcsim::record {

// The file that running `name` would execute.
std::optional<std::filesystem::path> find_program(const std::string& name);

bool is_jdk_tool(const std::string& name);

std::string diagnose(const Target& target);

}  // namespace gcsim::record

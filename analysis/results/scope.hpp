// Which setting, and which part of a command, a result is about, in words.
#pragma once

#include <span>

#include "sim/result.hpp"

namespace gcsim {

// "s=1M,o=200": the two that matter most, and any other that is not the default.
std::string describe_settings(const Result& result);

// The executables of these results, each once.
std::vector<std::string> processes_of(std::span<const Result> parts);

// Sentences on its process and its share of the CPU time. Empty if the result
// names no program. `processes` stands for its own, if it is of several.
std::string describe_scope(const Result& result, std::vector<std::string> processes = {});
// The same as a line of a report, or nothing.
std::string scope_line(const Result& result);

}  // namespace gcsim

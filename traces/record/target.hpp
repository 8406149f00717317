// The user's command, and how it is to be run.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "traces/command_line.hpp"

namespace gcsim::record {

// Where the command's own output goes.
enum class Output : std::uint8_t { unchanged, to_stderr, nowhere };

// Of the wall clock, counted from the start of the load if there is one.
struct Window {
  double after_seconds = 0;
  std::optional<double> seconds{};  // absent: until the load or the command ends
  std::string load{};               // a shell command
  bool ends_command = false;        // or else that runs on
};

struct Target {
  std::vector<std::string> command;
  std::vector<std::string> processes{};  // executables to watch; empty: the first suitable one
  Output output = Output::unchanged;
  Arguments arguments = Arguments::hide;  // in the trace or the measurement
  std::string variable{};                 // NAME=VALUE, to put in its environment
  std::string flags{};                    // for its runtime, to follow its own
  std::optional<Window> window{};
};

}  // namespace gcsim::record

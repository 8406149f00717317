// The user's command, and how it is to be run.
#pragma once

#include <unistd.h>

#include <optional>
#include <string>
#include <vector>

#include "traces/command_line.hpp"

namespace gcsim::record {

class Turns;

// Which of gcsim's descriptors a command gets.
struct Streams {
  static constexpr int nothing = -1;

  int input = STDIN_FILENO;
  int output = STDOUT_FILENO;
  int error = STDERR_FILENO;

  // For a command that only serves this one.
  [[nodiscard]] Streams aside() const {
    return {nothing, STDERR_FILENO, error == nothing ? nothing : STDERR_FILENO};
  }
};

// Of the wall clock, counted from the start of the load if there is one.
struct Window {
  double after_seconds = 0;
  std::optional<double> seconds{};  // absent: until the load or the command ends
  std::string load{};               // a shell command
};

struct Target {
  std::vector<std::string> command;
  std::vector<std::string> processes{};   // the programs to watch; empty: all
  Arguments arguments = Arguments::hide;  // in the trace or the measurement
  std::optional<Window> window{};
  bool is_repeated = false;
  bool in_turns = false;   // with the other runs of its round
  Turns* turns = nullptr;  // of this round
  Streams streams{};
  std::string variable{};  // NAME=VALUE, to put in its environment
  std::string flags{};     // for its runtime, to follow its own

  // Otherwise it runs on.
  [[nodiscard]] bool ends_with_window() const {
    return window && (!window->load.empty() || (is_repeated && window->seconds));
  }
  // Whether gcsim must leave nothing of it running. Otherwise it is the user's, as in a plain run.
  [[nodiscard]] bool is_a_trial() const { return is_repeated || ends_with_window(); }
};

}  // namespace gcsim::record

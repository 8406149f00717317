// A subcommand describes its options as plain data. Only main.cpp knows the parser, which is slow
// to compile.
#pragma once

#include <variant>

#include "gcsim/commands.hpp"

namespace gcsim::cli {

struct Option {
  std::string names;  // "-o,--output", or a bare name for a positional argument
  std::variant<bool*, std::uint64_t*, std::string*, commands::Strings*> value;
  std::string help;
  // `not_empty` refuses what an unset shell variable gives.
  enum Rule : std::uint8_t { optional, required, not_empty } rule = optional;

  // The user's own, which follows "--".
  [[nodiscard]] bool is_command() const { return names == "command"; }
};
using Options = std::vector<Option>;

inline Options operator+(Options options, const Options& more) {
  options.insert(options.end(), more.begin(), more.end());
  return options;
}

struct Command {
  std::string name, help, example;
  Options options;
  std::function<int()> run;
  // If the command line cannot be parsed, and the usual error will not do.
  std::function<int(const std::string& cause)> misused{};
};

// In the order of --help.
std::vector<Command> all_commands();

}  // namespace gcsim::cli

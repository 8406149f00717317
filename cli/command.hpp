// A subcommand describes its options as plain data. Only main.cpp knows the parser, which is slow
// to compile.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cli/file_guard.hpp"
#include "traces/command_line.hpp"
#include "traces/error.hpp"

namespace gcsim::cli {

enum Status : int { done = 0, failed = 1, bad_usage = 2, threshold_missed = 3 };

// What an option's value is to the FileGuard. `command` is the user's own, which follows "--", and
// `script` one for a shell.
enum class Role : std::uint8_t { other, input, output, command, script };

struct Option {
  std::string names;  // "-o,--output", or a bare name for a positional argument
  std::variant<bool*, std::uint64_t*, std::string*, std::vector<std::string>*> value;
  std::string help;
  Role role = Role::other;
  bool required = false;
  bool may_be_empty = true;
};

inline constexpr bool required = true;

class KeepArgumentsFlag {
 public:
  Option option() {
    return {"--keep-arguments", &keep_, "Keep the program's whole command line, secrets and all"};
  }
  [[nodiscard]] Arguments choice() const { return keep_ ? Arguments::keep : Arguments::hide; }

 private:
  bool keep_ = false;
};

class Command {
 public:
  Command() = default;
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  struct Description {
    std::string name;
    std::string help;
    std::string example;
    std::vector<Option> options;
  };

  virtual Description describe() = 0;
  // Adds the files that it will use and that no option names.
  virtual void add_implied_files(FileGuard& /*guard*/) {}
  virtual int run() = 0;
  // The command line could not be parsed.
  virtual int misused(const std::string& cause) { throw UsageError("{}", cause); }
};

std::unique_ptr<Command> tune_command();
std::unique_ptr<Command> record_command();
std::unique_ptr<Command> replay_command();
std::unique_ptr<Command> sites_command();
std::unique_ptr<Command> diff_command();
std::unique_ptr<Command> sweep_command();
std::unique_ptr<Command> merge_command();
std::unique_ptr<Command> measure_command();
std::unique_ptr<Command> check_command();
std::unique_ptr<Command> compare_command();
std::unique_ptr<Command> read_command();
std::unique_ptr<Command> calibrate_command();
std::unique_ptr<Command> info_command();
std::unique_ptr<Command> import_command();
std::unique_ptr<Command> export_command();
std::unique_ptr<Command> synth_command();
std::unique_ptr<Command> models_command();
std::unique_ptr<Command> demangle_command();

}  // namespace gcsim::cli

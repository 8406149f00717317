#include <malloc.h>

#include <CLI/CLI.hpp>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/manual.hpp"
#include "heap/suggestion.hpp"
#include "traces/error.hpp"

namespace gcsim::cli {
namespace {

void add_option(CLI::App& app, const Option& option) {
  const auto add = [&]<class Value>(Value* value) {
    if constexpr (std::is_same_v<Value, bool>) {
      return app.add_flag(option.names, *value, option.help);
    } else {
      CLI::Option* added = app.add_option(option.names, *value, option.help);
      if constexpr (std::is_same_v<Value, std::uint64_t>)
        added->check(CLI::Range(std::int64_t{0}, INT64_MAX).description(""));
      if (!option.may_be_empty)
        added->check([](const std::string& it) { return it.empty() ? "its value is empty" : ""; });
      // A repeatable option takes one value at a time, and leaves the next word alone.
      if (added->nonpositional()) added->allow_extra_args(false);
      return added;
    }
  };
  std::visit(add, option.value)->required(option.required);
}

// The user's own command follows "--", and must reach it untouched by the parser.
std::vector<std::string>* command_option(const Command::Description& description) {
  for (const Option& option : description.options) {
    if (option.role == Role::command) return std::get<std::vector<std::string>*>(option.value);
  }
  return nullptr;
}

[[noreturn]] void refuse_unknown(const std::string& typed,
                                 std::span<const Command::Description> commands) {
  std::vector<std::string_view> names;
  for (const Command::Description& command : commands) names.push_back(command.name);
  throw UsageError("unknown subcommand '{}'{} (see --help)", typed, suggestion(typed, names));
}

int run_guarded(Command& command) {
  FileGuard guard;
  for (const Option& option : command.describe().options) guard.add(option);
  command.add_implied_files(guard);
  guard.check();
  return command.run();
}

int run(std::vector<std::string> arguments) {
  CLI::App app(purpose, "gcsim");
  app.set_version_flag("--version", "gcsim " GCSIM_VERSION);
  app.require_subcommand(0, 1);
  bool wants_man_page = false;
  bool wants_completion = false;
  app.add_flag("--man-page", wants_man_page, "Print the man page");
  app.add_flag("--bash-completion", wants_completion, "Print the completion script");
  std::vector<Command::Description> descriptions;
  std::unique_ptr<Command> chosen;
  std::vector<std::unique_ptr<Command>> others;
  for (const auto make :
       {tune_command, record_command, replay_command, sites_command, diff_command, sweep_command,
        merge_command, measure_command, check_command, compare_command, read_command,
        calibrate_command, info_command, import_command, export_command, synth_command,
        models_command, demangle_command}) {
    std::unique_ptr<Command> command = make();
    const Command::Description& description = descriptions.emplace_back(command->describe());
    CLI::App& sub = *app.add_subcommand(description.name, description.help);
    sub.footer("Example:\n  " + description.example);
    const bool is_chosen = !arguments.empty() && arguments.front() == description.name;
    const auto dashes = std::ranges::find(arguments, "--");
    std::vector<std::string>* user_command = is_chosen ? command_option(description) : nullptr;
    if (user_command != nullptr && dashes != arguments.end()) {
      user_command->assign(dashes + 1, arguments.end());
      arguments.erase(dashes, arguments.end());
    }
    for (const Option& option : description.options) {
      // A command that may be left out comes only after "--".
      const bool for_parser =
          option.role != Role::command ||
          (option.required && (user_command == nullptr || user_command->empty()));
      if (for_parser) add_option(sub, option);
    }
    (is_chosen ? chosen : others.emplace_back()) = std::move(command);
  }
  if (chosen == nullptr && !arguments.empty() && !arguments.front().starts_with('-'))
    refuse_unknown(arguments.front(), descriptions);

  try {
    std::ranges::reverse(arguments);  // as the parser wants them
    app.parse(arguments);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    const std::string cause = fmt::format("{} (see --help)", error.what());
    if (chosen == nullptr) throw UsageError("{}", cause);
    return chosen->misused(cause);
  }
  if (wants_man_page || wants_completion) {
    print(wants_man_page ? man_page(descriptions) : bash_completion(descriptions));
    return done;
  }
  if (chosen == nullptr) throw UsageError("a subcommand is required (see --help)");
  return run_guarded(*chosen);
}

}  // namespace
}  // namespace gcsim::cli

int main(int count, char** arguments) {
  // Left to itself glibc raises this, and then keeps each thread's finished replays resident.
  mallopt(M_MMAP_THRESHOLD, 256 << 10);
  using namespace gcsim::cli;
  try {
    return run({arguments + 1, arguments + count});
  } catch (const gcsim::UsageError& error) {
    say(error.what());
    return bad_usage;
  } catch (const std::bad_alloc&) {
    say("out of memory");
    return failed;
  } catch (const std::exception& error) {
    say(error.what());
    return failed;
  }
}

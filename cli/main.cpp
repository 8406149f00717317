#include <malloc.h>

#include <CLI/CLI.hpp>

#include "analysis/report/mistakes.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/manual.hpp"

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
      if (option.rule == Option::not_empty)
        added->check([](const std::string& it) { return it.empty() ? "its value is empty" : ""; });
      // A repeatable option takes one value at a time, and leaves the next word alone.
      if (added->nonpositional()) added->allow_extra_args(false);
      return added;
    }
  };
  std::visit(add, option.value)->required(option.rule == Option::required);
}

int misused(const std::string& cause) {
  say(cause + " (see --help)");
  return commands::bad_usage;
}

int run(std::vector<std::string> arguments) {
  CLI::App app(purpose, "gcsim");
  app.set_version_flag("--version", "gcsim " GCSIM_VERSION);
  app.require_subcommand(0, 1);
  bool wants_man_page = false;
  bool wants_completion = false;
  app.add_flag("--man-page", wants_man_page, "Print the man page");
  app.add_flag("--bash-completion", wants_completion, "Print the completion script");
  const std::vector<Command> all = all_commands();
  const Command* chosen = nullptr;
  std::vector<std::string_view> names;
  for (const Command& command : all) {
    CLI::App& sub = *app.add_subcommand(command.name, command.help);
    sub.footer("Example:\n  " + command.example);
    names.push_back(command.name);
    if (!arguments.empty() && arguments.front() == command.name) chosen = &command;
    for (const Option& option : command.options) {
      // The user's own command must reach it untouched by the parser.
      const auto dashes = std::ranges::find(arguments, "--");
      if (option.is_command() && chosen == &command && dashes != arguments.end()) {
        commands::Strings& words = *std::get<commands::Strings*>(option.value);
        words.assign(dashes + 1, arguments.end());
        arguments.erase(dashes, arguments.end());
        if (!words.empty()) continue;
      }
      // One that may be left out comes only after "--".
      if (!option.is_command() || option.rule == Option::required) add_option(sub, option);
    }
  }
  if (chosen == nullptr && !arguments.empty() && !arguments.front().starts_with('-'))
    return misused(unknown_subcommand(arguments.front(), names));

  try {
    std::ranges::reverse(arguments);  // as the parser wants them
    app.parse(arguments);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    if (chosen == nullptr || !chosen->misused) return misused(error.what());
    return chosen->misused(std::string(error.what()) + " (see --help)");
  }
  if (wants_man_page || wants_completion) {
    print(wants_man_page ? man_page(all) : bash_completion(all));
    return commands::done;
  }
  if (chosen == nullptr) return misused("a subcommand is required");
  commands::relay_signals();
  return chosen->run();
}

}  // namespace
}  // namespace gcsim::cli

int main(int count, char** arguments) {
  // Left to itself glibc raises this, and then keeps each thread's finished replays resident.
  mallopt(M_MMAP_THRESHOLD, 256 << 10);
  using namespace gcsim::cli;
  try {
    return run({arguments + 1, arguments + count});
  } catch (const std::bad_alloc&) {
    say("out of memory");
    return gcsim::commands::failed;
  } catch (const std::exception& error) {
    say(error.what());
    return gcsim::commands::status_of(error);
  }
}

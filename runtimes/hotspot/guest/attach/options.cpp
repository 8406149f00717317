#include "runtimes/hotspot/guest/attach/options.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iterator>
#include <sstream>

#include "runtimes/hotspot/guest/vm/settings.hpp"
#include "traces/record/shared/small_file.hpp"

namespace gcsim::record::hotspot {
namespace {

using gcsim::hotspot::collector_flags;

std::vector<std::string> choosing_flags() {
  std::vector<std::string> flags(collector_flags.begin(), collector_flags.end());
  flags.emplace_back("AggressiveHeap");
  return flags;
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// Reading a pipe would leave nothing for the JVM.
std::string option_file(const std::string& path) {
  struct stat status {};
  const bool regular = stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
  return regular ? read_small_file(path.c_str(), status.st_size) : "";
}

std::string with_option_files(std::string text) {
  for (const std::string_view option : {"-XX:VMOptionsFile=", "-XX:Flags="}) {
    const std::size_t found = text.rfind(option);
    if (found == std::string::npos) continue;
    const std::size_t start = found + option.size();
    text += '\n' + option_file(text.substr(start, text.find_first_of(" \t\n", start) - start));
  }
  return text;
}

void hide(const Layout& layout, std::span<const std::string> options) {
  const std::span all(load<const char**>(layout.arguments), load<int>(layout.argument_count));
  const auto ours = std::find_end(all.begin(), all.end(), options.begin(), options.end());
  if (ours == all.end()) return;
  std::copy(ours + std::ssize(options), all.end(), ours);
  store(layout.argument_count, static_cast<int>(all.size() - options.size()));
}

// The last mention wins.
bool turns_on(const std::string& options, const std::string& flag) {
  return options.rfind('+' + flag) + 1 > options.rfind('-' + flag) + 1;
}

// Those that come before any that gcsim adds.
std::string earlier_options(std::span<const std::string> given) {
  std::string earlier = variable("JAVA_TOOL_OPTIONS");
  for (const std::string& option : given) {
    if (option.starts_with("-XX:")) earlier += '\n' + option;
  }
  return with_option_files(earlier);
}

std::string users_options(std::span<const std::string> given) {
  return earlier_options(given) + with_option_files(variable("_JAVA_OPTIONS"));
}

}  // namespace

std::string flags_to_overrule(std::span<const std::string> given) {
  const std::string earlier = earlier_options(given);
  std::string flags;
  for (const std::string& flag : choosing_flags()) {
    if (turns_on(earlier, flag)) flags += flag + ',';
  }
  return flags;
}

bool asks_for_deduplication(std::span<const std::string> given) {
  return turns_on(users_options(given), "UseStringDeduplication");
}

std::optional<Gc> users_collector(std::span<const std::string> given) {
  const std::string options = users_options(given);
  for (std::size_t i = 0; i < collector_flags.size(); ++i) {
    if (turns_on(options, std::string(collector_flags[i]))) return static_cast<Gc>(i);
  }
  return turns_on(options, "AggressiveHeap") ? std::optional(Gc::parallel) : std::nullopt;
}

std::vector<std::string> added_options(const Session& session, std::span<const std::string> given,
                                       int jdk) {
  if (!session.flags.view().empty()) {
    std::istringstream words{std::string(session.flags.view())};
    return {std::istream_iterator<std::string>(words), {}};
  }
  const bool records = session.task == Task::record;
  std::vector<std::string> options = pinned_options(session);
  const std::optional<Gc> wanted = records ? Gc::serial : pinned_collector(session);
  if (!wanted) return options;

  const std::string own(collector_flags.at(static_cast<std::size_t>(*wanted)));
  const std::string earlier = earlier_options(given);
  const std::string later = with_option_files(variable("_JAVA_OPTIONS"));
  for (const std::string& rival : choosing_flags()) {
    if (rival == own) continue;
    if (turns_on(later, rival))
      throw Failure("has -XX:+" + rival + " in _JAVA_OPTIONS. Move it to the command line");
    if (turns_on(earlier, rival)) options.push_back("-XX:-" + rival);
  }
  options.push_back("-XX:+" + own);
  // A trace has each string as it was made. A collector that cannot deduplicate would print that.
  if (records || !gcsim::hotspot::can_deduplicate(*wanted, jdk))
    options.emplace_back("-XX:-UseStringDeduplication");
  return options;
}

void hide_options(const Layout& layout, std::span<const std::string> added) {
  hide(layout, std::array{std::string(agent_option)});
  hide(layout, added);
}

std::vector<std::string> names_of_program(std::span<const std::string> options) {
  const auto last_value = [&](std::string_view start) {
    std::string_view value;
    for (const std::string_view it : options) {
      if (it.starts_with(start)) value = it.substr(start.size());
    }
    return value;
  };
  const std::string_view command = last_value("-Dsun.java.command=");
  if (command.empty()) return {};
  // With -jar, the class path is the jar, whose name may have spaces.
  const std::string_view class_path = last_value("-Djava.class.path=");
  const bool is_jar = class_path.ends_with(".jar") && command.starts_with(class_path);
  const std::string_view path = is_jar ? class_path : command.substr(0, command.find(' '));
  const std::string name(path.substr(path.rfind('/') + 1));
  if (!is_jar) return {name, name.substr(name.rfind('.') + 1)};
  std::string stem = name.substr(0, name.find_first_of("0123456789."));
  stem.erase(stem.find_last_not_of("-_") + 1);
  return {name, stem, stem + ".jar"};
}

}  // namespace gcsim::record::hotspot

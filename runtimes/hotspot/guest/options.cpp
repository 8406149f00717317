#include "runtimes/hotspot/guest/options.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iterator>
#include <sstream>

#include "runtimes/hotspot/guest/settings.hpp"
#include "traces/record/guest/small_file.hpp"

namespace gcsim::record::hotspot {
namespace {

// The flags that select a collector other than Serial.
constexpr std::array rivals{"UseParallelGC",   "UseG1GC",      "UseZGC",
                            "UseShenandoahGC", "UseEpsilonGC", "AggressiveHeap"};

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

bool turns_on(const std::string& options, const std::string& flag) {
  return options.find('+' + flag) != std::string::npos;
}

// Those that come before any that gcsim adds.
std::string earlier_options(std::span<const std::string> given) {
  std::string earlier = variable("JAVA_TOOL_OPTIONS");
  for (const std::string& option : given) {
    if (option.starts_with("-XX:")) earlier += '\n' + option;
  }
  return with_option_files(earlier);
}

}  // namespace

std::string flags_against_serial(std::span<const std::string> given) {
  const std::string earlier = earlier_options(given);
  std::string flags;
  for (const std::string flag : rivals) {
    if (turns_on(earlier, flag)) flags += flag + ',';
  }
  return turns_on(earlier, "UseStringDeduplication") ? flags + "UseStringDeduplication," : flags;
}

std::string users_collector(std::span<const std::string> given) {
  const std::string options = earlier_options(given) + with_option_files(variable("_JAVA_OPTIONS"));
  for (const auto& [flag, name] : collector_flags) {
    if (turns_on(options, flag)) return name;
  }
  return turns_on(options, "AggressiveHeap") ? "parallel" : "";
}

std::vector<std::string> added_options(const Session& session, std::span<const std::string> given) {
  if (!session.flags.view().empty()) {
    std::istringstream words{std::string(session.flags.view())};
    return {std::istream_iterator<std::string>(words), {}};
  }
  const std::string earlier = earlier_options(given);
  const std::string later = with_option_files(variable("_JAVA_OPTIONS"));

  std::vector<std::string> options;
  if (session.task == Task::measure) {
    options = pinned_options(session);
    const auto named = [&](const char* flag) { return turns_on(earlier + later, flag); };
    if (options.empty() || std::ranges::any_of(rivals, named)) return options;
  }
  for (const std::string rival : rivals) {
    if (turns_on(later, rival))
      throw Failure("has -XX:+" + rival + " in _JAVA_OPTIONS. Move it to the command line");
    if (turns_on(earlier, rival)) options.push_back("-XX:-" + rival);
  }
  // Serial would print that it cannot deduplicate strings.
  options.insert(options.end(), {"-XX:+UseSerialGC", "-XX:-UseStringDeduplication"});
  return options;
}

void hide_options(const Layout& layout, std::span<const std::string> added) {
  hide(layout, std::array{std::string(agent_option)});
  hide(layout, added);
}

}  // namespace gcsim::record::hotspot

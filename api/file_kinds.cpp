#include "api/file_kinds.hpp"

#include <elf.h>

#include <fstream>
#include <regex>

#include "analysis/readers/recognise.hpp"
#include "traces/binary/reader.hpp"
#include "traces/error.hpp"

namespace gcsim::commands {
namespace {

struct KnownFile {
  std::optional<FileKind> kind;
  std::string what, use;
};

// `text` is another tool's file, which takes a whole reading to tell.
std::optional<KnownFile> identify(const std::filesystem::path& path, bool may_be_text) {
  if (starts_like_a_trace(path))
    return {{FileKind::trace, "a trace", "Give it to gcsim replay, sweep, sites, diff or info"}};
  std::string start(1024, '\0');
  start.resize(std::ifstream(path).read(start.data(), std::ssize(start)).gcount());
  if (start.starts_with(ELFMAG))
    return {{{}, "a program", "Run it under gcsim record or gcsim tune"}};
  if (start.starts_with('{') && start.find(R"("tuned": true)") != std::string::npos)
    return {{FileKind::measurement, "a tuning's answer", "Give it to --baseline"}};
  static const std::regex kind_key(R"re("schema": *\d+,[^{}]*(\{[^{}]*)?"kind": *"(\w+)")re");
  std::smatch found;
  if (std::regex_search(start, found, kind_key)) {
    if (found[2] == "measured")
      return {{FileKind::measurement, "a measurement",
               "Give it to gcsim compare after a trace, to diff, or to --baseline"}};
    if (found[2] == "shard")
      return {{FileKind::shard, "a shard of a sweep", "Give it to gcsim merge"}};
    if (found[2] == "profile")
      return {{FileKind::profile, "a machine profile", "Give it to --profile"}};
    return {{{},
             found[2] == "predicted" ? "a prediction" : "an answer of gcsim's",
             "No command takes it"}};
  }
  try {
    if (!may_be_text && recognise_file(path))
      return {{FileKind::text, "another tool's log or profile", "Give it to gcsim read"}};
  } catch (const Error&) {
    return {};
  }
  return {};
}

}  // namespace

void check_kind(const std::filesystem::path& path, std::initializer_list<FileKind> wanted) {
  constexpr std::array names{"a gcsim trace", "a measurement", "a shard of a sweep",
                             "a machine profile", "text that this command reads"};
  std::error_code unreadable;
  if (!std::filesystem::is_regular_file(path, unreadable)) return;
  const std::optional<KnownFile> it =
      identify(path, std::ranges::count(wanted, FileKind::text) > 0);
  if (!it || std::ranges::count(wanted, it->kind) > 0) return;
  throw Error("{}: it is {}, not {}. {}", path.string(), it->what,
              names.at(static_cast<std::size_t>(*wanted.begin())), it->use);
}

}  // namespace gcsim::commands

#include "traces/record/shared/process_table.hpp"

#include <unistd.h>

#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <iterator>
#include <map>
#include <optional>
#include <sstream>

#include "traces/record/shared/small_file.hpp"

namespace gcsim::record {
namespace {

std::optional<ProcessState> state_of(pid_t process) {
  const std::string line =
      read_small_file(("/proc/" + std::to_string(process) + "/stat").c_str(), 2048);
  std::istringstream after_name(line.substr(line.rfind(')') + 1));
  const std::vector<std::string> words{std::istream_iterator<std::string>(after_name), {}};
  // Numbered as in proc_pid_stat(5).
  enum Field { state = 3, parent, flags = 9, cutime = 16, cstime, rss = 24, sigignore = 33 };
  if (words.size() <= sigignore - state) return {};
  const auto number = [&](Field it) {
    return std::strtoll(words[it - state].c_str(), nullptr, 10);
  };
  constexpr long long forked_without_exec = 0x40;
  return ProcessState{process,
                      static_cast<pid_t>(number(parent)),
                      words[0] == "R" || words[0] == "D",
                      (number(flags) & forked_without_exec) != 0,
                      static_cast<std::uint64_t>(number(sigignore)),
                      (number(cutime) + number(cstime)) * (from_seconds(1) / sysconf(_SC_CLK_TCK)),
                      page_size * number(rss)};
}

}  // namespace

Nanoseconds cpu_time_of(pid_t process) {
  clockid_t clock{};
  timespec time{};
  if (clock_getcpuclockid(process, &clock) == 0) clock_gettime(clock, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

std::string executable_of(pid_t process) {
  std::error_code gone;
  const std::string name =
      std::filesystem::read_symlink("/proc/" + std::to_string(process) + "/exe", gone).filename();
  return name.substr(0, name.rfind(" (deleted)"));
}

std::vector<ProcessState> Descendants::look() {
  std::unordered_set<pid_t> strangers{0};
  std::multimap<pid_t, ProcessState> by_parent;
  std::error_code ignored;
  for (std::filesystem::directory_iterator it("/proc", ignored), end; it != end;
       it.increment(ignored)) {
    const pid_t id = std::atoi(it->path().filename().c_str());
    if (id == 0 || id == ancestor_) continue;
    if (strangers_.contains(id)) {
      strangers.insert(id);
    } else if (const std::optional<ProcessState> state = state_of(id)) {
      by_parent.emplace(state->parent, *state);
    }
  }
  // One whose parent ended just now is neither, until the next look.
  for (const auto& [parent, state] : by_parent) {
    if (strangers.contains(parent)) strangers.insert(state.id);
  }
  strangers_ = std::move(strangers);
  std::vector<ProcessState> found;
  const auto add_children = [&](pid_t parent) {
    while (auto child = by_parent.extract(parent)) found.push_back(child.mapped());
  };
  add_children(ancestor_);
  for (std::size_t i = 0; i < found.size(); ++i) add_children(found[i].id);
  return found;
}

}  // namespace gcsim::record

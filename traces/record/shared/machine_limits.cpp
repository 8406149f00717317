#include "traces/record/shared/machine_limits.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "traces/record/shared/small_file.hpp"

namespace gcsim {
namespace {

std::vector<std::string> split_at(char separator, const std::string& text) {
  std::vector<std::string> parts;
  for (std::size_t start = 0, end = 0; end < text.size(); start = end + 1) {
    end = std::min(text.find(separator, start), text.size());
    parts.push_back(text.substr(start, end - start));
  }
  return parts;
}

std::vector<std::string> lines_in(const std::string& path) {
  return split_at('\n', record::read_small_file(path.c_str(), 1 << 24));
}

// The kernel writes a space or a backslash in a mount's path as three octal digits.
std::string unescaped(std::string path) {
  for (std::size_t at = 0; (at = path.find('\\', at)) != path.npos; ++at) {
    const auto code = std::strtol(path.substr(at + 1, 3).c_str(), nullptr, 8);
    path.replace(at, 4, 1, static_cast<char>(code));
  }
  return path;
}

// "max", -1 and a missing file all mean that there is no limit.
double limit_in(const std::string& path, std::size_t word = 0) {
  const std::vector<std::string> words = split_at(' ', record::read_small_file(path.c_str(), 64));
  const long long value = word < words.size() ? std::atoll(words[word].c_str()) : 0;
  return value > 0 ? static_cast<double>(value) : HUGE_VAL;
}

void apply_group(const std::string& folder, GroupLimits& limits) {
  limits.memory_bytes = std::min({limits.memory_bytes, limit_in(folder + "/memory.max"),
                                  limit_in(folder + "/memory.limit_in_bytes")});
  const auto apply_quota = [&](double quota, double period) {
    if (std::isfinite(period)) limits.processors = std::min(limits.processors, quota / period);
  };
  apply_quota(limit_in(folder + "/cpu.max"), limit_in(folder + "/cpu.max", 1));
  apply_quota(limit_in(folder + "/cpu.cfs_quota_us"), limit_in(folder + "/cpu.cfs_period_us"));
}

// Of a line of mountinfo, which ends with the type, the source and the options. Version 2 has one
// hierarchy, and names no controller.
bool mounts_hierarchy(const std::vector<std::string>& mount, const std::string& controller) {
  if (mount.size() < 10) return false;
  const std::string& type = mount[mount.size() - 3];
  if (controller.empty()) return type == "cgroup2";
  return type == "cgroup" && std::ranges::count(split_at(',', mount.back()), controller) > 0;
}

}  // namespace

GroupLimits control_group_limits(const std::string& root) {
  GroupLimits limits;
  const std::vector<std::string> mounts = lines_in(root + "/proc/self/mountinfo");
  for (const std::string& line : lines_in(root + "/proc/self/cgroup")) {
    // As in "4:cpu,cpuacct:/system.slice/shop.service".
    const std::size_t names = line.find(':') + 1;
    const std::string controller = line.substr(names, line.find_first_of(",:", names) - names);
    const std::string group = line.substr(line.find(':', names) + 1) + '/';
    for (const std::string& text : mounts) {
      const std::vector<std::string> mount = split_at(' ', text);
      if (!mounts_hierarchy(mount, controller)) continue;
      // A container may have only its own part of the hierarchy mounted.
      const std::string top = mount[3] == "/" ? "/" : unescaped(mount[3]) + '/';
      if (!group.starts_with(top)) continue;
      std::string folder = root + unescaped(mount[4]);
      apply_group(folder, limits);
      for (const std::string& step : split_at('/', group.substr(top.size())))
        apply_group(folder.append("/").append(step), limits);
    }
  }
  return limits;
}

Bytes physical_memory() {
  return Bytes{static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * getpagesize()};
}

Bytes machine_memory() {
  return Bytes{static_cast<std::uint64_t>(
      std::min(physical_memory().real(), control_group_limits().memory_bytes))};
}

}  // namespace gcsim

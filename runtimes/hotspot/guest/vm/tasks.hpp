// The JVM's threads, as the kernel sees them.
#pragma once

#include <dirent.h>

#include <cstdlib>
#include <memory>
#include <vector>

#include "traces/record/shared/small_file.hpp"

namespace gcsim::record::hotspot {

// Oldest first.
inline std::vector<pid_t> own_tasks() {
  std::vector<pid_t> found;
  const std::unique_ptr<DIR, int (*)(DIR*)> tasks(opendir("/proc/self/task"), closedir);
  while (const dirent* task = tasks ? readdir(tasks.get()) : nullptr) {
    if (const pid_t id = std::atoi(task->d_name); id != 0) found.push_back(id);
  }
  return found;
}

inline std::string start_of_task_file(pid_t task, const char* file) {
  return read_small_file(("/proc/self/task/" + std::to_string(task) + "/" + file).c_str(), 32);
}

template <class Prefixes>
bool has_name(pid_t task, const Prefixes& prefixes) {
  const std::string name = start_of_task_file(task, "comm");
  return std::ranges::any_of(prefixes, [&](const char* it) { return name.starts_with(it); });
}

}  // namespace gcsim::record::hotspot

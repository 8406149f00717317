#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace gcsim {

inline std::size_t all_cores() { return std::max(1U, std::thread::hardware_concurrency()); }

// Calls `task` with each index below `count`, starting them in order. The first exception stops
// the rest, and is thrown again here.
template <class Task>
void parallel_for(std::size_t count, std::size_t jobs, Task task) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    try {
      for (std::size_t i = next++; i < count; i = next++) task(i);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> others;
  for (std::size_t i = 1; i < std::min(jobs, count); ++i)
    others.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void>& other : others) other.get();
}

}  // namespace gcsim

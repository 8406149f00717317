// Which process a command is mostly about. Allocation decides, since it repeats from run to run and
// is the same whether the command is recorded or measured.
#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <string>

namespace gcsim {

struct Allocator {
  std::string executable;
  double bytes;
};

// The largest process of the executable that allocates most. There must be one.
inline std::size_t main_process(std::span<const Allocator> all) {
  std::map<std::string, double> sums;
  for (const Allocator& it : all) sums[it.executable] += it.bytes;
  const auto rank = [&](const Allocator& it) {
    return std::pair(sums.at(it.executable), it.bytes);
  };
  return std::ranges::max_element(all, {}, rank) - all.begin();
}

// Whether the others are no more than its launchers and helpers.
inline bool stands_alone(std::span<const Allocator> all, std::size_t main) {
  double sum = 0;
  for (const Allocator& it : all) sum += it.bytes;
  return all[main].bytes >= 0.98 * sum;
}

}  // namespace gcsim

// A window opens with only the live data, in a heap that has had no garbage. That of a program
// which has run for long has as much as its settings allow, so a model is given garbage until it
// has too.
#pragma once

#include "heap/cells/generations.hpp"

namespace gcsim {

// A large minor heap promotes a `batch` at once, and the major collector gets no turn within it.
template <class Policy, class Heap>
void reach_steady_state(Policy& policy, Heap& heap, Words batch = {}) {
  constexpr std::uint64_t least_cycles = 4, most_cycles = 24, most_growth = 20,
                          slices_per_heap = 64;
  const Words start = std::max(heap.size(), Words{1 << 16});
  const std::uint64_t first = policy.statistics().major_collections();
  std::array<Words, most_cycles + 1> peaks{};  // by the end of each cycle
  for (std::uint64_t cycle = 0; cycle < most_cycles && heap.size() < start * most_growth;) {
    const Words garbage = std::max(std::max(heap.size(), start) / slices_per_heap, batch);
    heap.add_garbage(garbage);
    policy.allocated_old({.young = {}, .old = garbage});
    policy.run_slice();
    const Words peak = std::max(peaks.at(cycle), heap.size());
    cycle = std::min(policy.statistics().major_collections() - first, most_cycles);
    peaks.at(cycle) = peak;
    if (cycle >= least_cycles && peak < peaks.at(cycle - 3) * 101 / 100) return;
  }
}

}  // namespace gcsim

// How much major work OCaml 5 owes, and when it starts a slice ahead of time. Releases change
// these rules more often than any others, so a model names its own.
#pragma once

#include <algorithm>
#include <cmath>

#include "traces/units.hpp"

namespace gcsim {

// What has entered the major heap since the last slice.
struct Unpaced {
  Words words;
  Words direct_words;   // among those
  double pressure = 0;  // of off-heap resources, as a share of a cycle
};

struct Ocaml5Pacing {
  // After a direct allocation.
  bool (*slice_is_due)(const Unpaced&, Words minor_heap);
  // In words to sweep or mark.
  std::int64_t (*work_owed)(const Unpaced&, Words heap, double space_overhead);
};

// A cycle sweeps all H words of the heap and marks the 100/(100+o) of them that are taken to be
// live.
inline double work_of_cycle(Words heap, double overhead) {
  return heap.real() + std::floor(heap.real() * 100 / (100 + overhead));
}

// update_major_slice_work. A cycle should end before two thirds of the rest is allocated.
inline std::int64_t work_in_proportion(const Unpaced& unpaced, Words heap, double overhead) {
  if (heap == Words{}) return 0;
  const double cycle = work_of_cycle(heap, overhead);
  const double share = unpaced.words.real() * 1.5 * (100 + overhead) / (heap.real() * overhead);
  return static_cast<std::int64_t>(std::min(cycle * std::max(share, unpaced.pressure), 0x1p50));
}

inline constexpr Ocaml5Pacing pacing_of_5_1{
    [](const Unpaced& it, Words minor_heap) { return it.words > minor_heap / 5; },
    work_in_proportion};

inline constexpr Ocaml5Pacing pacing_of_5_3{
    [](const Unpaced& it, Words minor_heap) { return it.direct_words > minor_heap / 5; },
    work_in_proportion};

}  // namespace gcsim

// A watched process's running totals, or their change over part of its run.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <string_view>

#include "traces/collection.hpp"

namespace gcsim::record {

// Times are nanoseconds, of CPU unless they are named otherwise. The first four are in the order of
// Collection.
enum class Flow : std::uint8_t {
  minor_time,
  slice_time,
  full_time,
  compaction_time,
  cpu_time,
  young_words,
  promoted_words,
  direct_words,
  minor_collections,
  major_collections,
  compactions,
  wall_time,
};
constexpr Flow time_in(Collection collection) { return static_cast<Flow>(collection); }

struct Sample {
  std::array<std::int64_t, static_cast<std::size_t>(Flow::wall_time) + 1> flows;
  std::uint64_t heap_words;
  std::uint64_t peak_heap_words;

  std::int64_t& operator[](Flow flow) { return flows[static_cast<std::size_t>(flow)]; }
  std::int64_t operator[](Flow flow) const { return flows[static_cast<std::size_t>(flow)]; }

  [[nodiscard]] std::int64_t gc_time() const {
    return std::reduce(flows.begin(), flows.begin() + collection_kinds);
  }

  // Takes in the stretch between two samples.
  void add(const Sample& from, const Sample& to) {
    for (std::size_t i = 0; i < flows.size(); ++i) flows[i] += to.flows[i] - from.flows[i];
    heap_words = to.heap_words;
    const std::uint64_t new_peak =
        to.peak_heap_words > from.peak_heap_words ? to.peak_heap_words : 0;
    peak_heap_words = std::max({peak_heap_words, from.heap_words, to.heap_words, new_peak});
  }
};

// The first phase is what lies outside all others. Marks past the last are ignored.
inline constexpr std::size_t max_phases = 256;
inline constexpr std::size_t max_phase_name_size = 120;

constexpr std::string_view phase_name(std::string_view given) {
  return given.substr(0, max_phase_name_size);
}

}  // namespace gcsim::record

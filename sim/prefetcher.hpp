// Finds the ascending and descending streams among L1 misses.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "sim/cache.hpp"

namespace gcsim {

// A miss next to a recent stray one confirms a stream, and later misses that take it one line
// further are covered. Strays are kept apart so that scattered accesses never displace a stream.
class Prefetcher {
 public:
  static constexpr std::size_t streams = 8;
  static constexpr std::size_t strays = 8;

  // Under set sampling, neighbours are several real lines apart. The real stream was confirmed
  // somewhere between them, so the miss that confirms the sampled one is already covered.
  explicit Prefetcher(bool sampled) : sampled_(sampled) {
    expected_.fill(lanes::all(nowhere));
    strays_.fill(lanes::all(nowhere));
  }

  // Learns from a miss, and says whether its line would have been fetched in time.
  [[gnu::always_inline]] bool covers(Line line) {
    if (const std::uint64_t found = find(expected_, line)) {
      const unsigned stream = std::countr_zero(found);
      advance(stream, line);
      return true;
    }
    const bool ascending = find(strays_, line - 1) != 0;
    if (ascending || find(strays_, line + 1) != 0) {
      confirm(line, ascending);
      return sampled_;
    }
    strays_ = {lanes::shift_in(lanes::all(line), strays_[0]),
               lanes::shift_in(strays_[0], strays_[1])};
    return false;
  }

 private:
  using Lines = std::array<lanes::Group, 2>;
  static constexpr Line nowhere = 3U << 30;  // neither a line nor next to one

  static std::uint64_t find(const Lines& lines, Line line) {
    return lanes::bits(lines[0] == lanes::all(line)) | lanes::bits(lines[1] == lanes::all(line))
                                                           << lanes::width;
  }

  void advance(std::size_t stream, Line line) {
    const lanes::Group chosen = lanes::Group{0, 1, 2, 3} == lanes::all(stream % lanes::width);
    lanes::Group& group = expected_[stream / lanes::width];
    group = (group & ~chosen) | (lanes::all(line + steps_[stream]) & chosen);
    last_use_[stream] = ++clock_;
  }

  void confirm(Line line, bool ascending) {
    const std::size_t stalest =
        std::min_element(last_use_.begin(), last_use_.end()) - last_use_.begin();
    steps_[stalest] = ascending ? 1 : -1;
    advance(stalest, line);
  }

  Lines expected_{};  // each stream's next line
  Lines strays_{};    // newest first
  std::array<std::int64_t, streams> steps_{};
  std::array<std::uint64_t, streams> last_use_{};
  std::uint64_t clock_ = 0;
  bool sampled_;
};

}  // namespace gcsim

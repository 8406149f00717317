// Finds the ascending and descending streams among L1 misses.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "sim/machine/cache.hpp"

namespace gcsim {

// A miss next to a recent stray one confirms a stream, and later misses that take it one line
// further are covered. Strays are kept apart so that scattered accesses never displace a stream.
class Prefetcher {
 public:
  static constexpr std::size_t streams = 9;  // the current one and two groups of others
  static constexpr std::size_t strays = 8;

  // Under set sampling, neighbours are several real lines apart. The real stream was confirmed
  // somewhere between them, so the miss that confirms the sampled one is already covered.
  explicit Prefetcher(bool sampled) : sampled_(sampled) {
    expected_.fill(lanes::all(nowhere));
    strays_.fill(lanes::all(nowhere));
  }

  // Learns from a miss, and says whether its line would have been fetched in time.
  [[gnu::always_inline]] bool covers(Line line) {
    if (line == next_) {
      next_ += step_;
      return true;
    }
    if (const std::uint64_t found = find(expected_, line)) {
      const std::size_t slot = std::countr_zero(found);
      follow(line, steps_[slot], slot);
      return true;
    }
    const bool ascending = find(strays_, line - 1) != 0;
    if (ascending || find(strays_, line + 1) != 0) {
      const auto stalest = std::min_element(last_use_.begin(), last_use_.end());
      follow(line, ascending ? 1 : -1, stalest - last_use_.begin());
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
    return lanes::bits(lines[0] == lanes::all(line), lines[1] == lanes::all(line));
  }

  // Makes the stream through `line` the current one, and parks its predecessor in `slot`.
  void follow(Line line, int step, std::size_t slot) {
    const lanes::Group chosen = lanes::Group{0, 1, 2, 3} == lanes::all(slot % lanes::width);
    lanes::Group& group = expected_[slot / lanes::width];
    group = (group & ~chosen) | (lanes::all(next_) & chosen);
    steps_[slot] = step_;
    last_use_[slot] = ++clock_;
    step_ = step;
    next_ = line + step;
  }

  // The stream that was continued last is the likeliest to go on, and is tested first.
  Line next_ = nowhere;
  int step_ = 0;
  Lines expected_{};  // each other stream's next line
  std::array<int, streams - 1> steps_{};
  std::array<std::uint64_t, streams - 1> last_use_{};
  std::uint64_t clock_ = 0;
  Lines strays_{};  // newest first
  bool sampled_;
};

}  // namespace gcsim

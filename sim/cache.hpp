// One set-associative level: true LRU, write-back, write-allocate.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace gcsim {

// The number of a cache line, or for a TLB of a page. Below 2^31 - 1.
using Line = std::uint32_t;

// Four 32-bit values that are compared and moved as one.
namespace lanes {

using Group = std::int32_t __attribute__((vector_size(16)));
inline constexpr std::size_t width = 4;

inline Group all(std::uint32_t value) { return Group{} + static_cast<std::int32_t>(value); }

// Bit i is set where lane i of a comparison is true.
inline std::uint64_t bits(Group truth) {
#ifdef __SSE2__
  return static_cast<unsigned>(_mm_movemask_ps(reinterpret_cast<__m128>(truth)));
#else
  truth &= Group{1, 2, 4, 8};
  return truth[0] | truth[1] | truth[2] | truth[3];
#endif
}

// Moves `group` up a lane, and brings in the last lane of `before`.
inline Group shift_in(Group before, Group group) {
#ifdef __SSE2__
  const auto ours = reinterpret_cast<__m128>(group);
  const auto seam = _mm_shuffle_ps(reinterpret_cast<__m128>(before), ours, _MM_SHUFFLE(0, 0, 3, 3));
  return reinterpret_cast<Group>(_mm_shuffle_ps(seam, ours, _MM_SHUFFLE(2, 1, 2, 0)));
#else
  return Group{before[3], group[0], group[1], group[2]};
#endif
}

}  // namespace lanes

// A set is an array of entries from newest to oldest, each a line's number above a dirty bit.
// It needs no other state, so a lookup in 16 ways reads a single line of the host's own cache.
class Cache {
 public:
  struct Outcome {
    bool hit = false;
    bool evicted_dirty = false;
    Line victim = 0;  // meaningful if evicted_dirty
  };

  Cache(std::size_t sets, std::size_t ways)
      : sets_(sets),
        set_mask_(std::bit_floor(sets) - 1),
        ways_(ways),
        way_mask_(~std::uint64_t{0} >> (64 - ways)),
        groups_((ways + lanes::width - 1) / lanes::width),
        storage_(sets * groups_ + host_line / sizeof(Group), lanes::all(empty)),
        first_(storage_.data() +
               -reinterpret_cast<std::uintptr_t>(storage_.data()) % host_line / sizeof(Group)) {}

  // A copy would point into the original's storage.
  Cache(Cache&&) = default;
  Cache& operator=(Cache&&) = default;

  // True only if access() would hit and change nothing. To avoid a division it may look in the
  // wrong set, which can only make it say no, since entries hold whole line numbers.
  [[nodiscard]] bool is_settled(Line line, bool write) const {
    const std::uint32_t newest = first_[(line & set_mask_) * groups_][0];
    return (write ? newest : newest | dirty) == key(line);
  }

  // Makes the line the newest of its set, in place of the oldest if it is absent.
  [[gnu::always_inline]] Outcome access(Line line, bool write) {
    if (groups_ == 2) return access(line, write, 2);
    if (groups_ == 4) return access(line, write, 4);
    if (groups_ == 3) return access(line, write, 3);
    return access(line, write, groups_);
  }

  // Takes a write-back from the level above, if the line is here. Recency does not change.
  [[gnu::always_inline]] bool absorb(Line line) {
    if (groups_ == 2) return absorb(line, 2);
    if (groups_ == 4) return absorb(line, 4);
    if (groups_ == 3) return absorb(line, 3);
    return absorb(line, groups_);
  }

 private:
  using Group = lanes::Group;
  static constexpr std::uint32_t dirty = 1;
  static constexpr std::uint32_t empty = ~dirty;
  static constexpr std::size_t host_line = 64;

  static std::uint32_t key(Line line) { return line << 1 | dirty; }
  static std::uint32_t entry(const Group* set, std::size_t way) {
    return reinterpret_cast<const std::uint32_t*>(set)[way];
  }

  [[nodiscard]] std::size_t index(Line line) const {
    return sets_ == set_mask_ + 1 ? line & set_mask_ : line % static_cast<Line>(sets_);
  }

  // A bit for the way that holds the line. Evicted lines linger in the lanes past the last way.
  [[gnu::always_inline]] std::uint64_t find(const Group* set, Line line, std::size_t groups) const {
    std::uint64_t found = 0;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < groups; ++i) {
      found |= lanes::bits((set[i] | lanes::all(dirty)) == lanes::all(key(line)))
               << i * lanes::width;
    }
    return found & way_mask_;
  }

  // The usual associativities pass `groups` as a constant, so that the loops unroll.
  [[gnu::always_inline]] Outcome access(Line line, bool write, std::size_t groups) {
    Group* set = first_ + index(line) * groups;
    const std::uint64_t found = find(set, line, groups);
    if (found == 0) {
      const std::uint32_t oldest = entry(set, ways_ - 1);
      Group before = lanes::all(line << 1 | write);
#pragma GCC unroll 4
      for (std::size_t i = 0; i < groups; ++i) {
        const Group group = set[i];
        set[i] = lanes::shift_in(before, group);
        before = group;
      }
      return {false, (oldest & dirty) != 0, oldest >> 1};
    }
    // The way of a hit is unpredictable, so every group is rewritten under a mask.
    const unsigned way = std::countr_zero(found);
    Group before = lanes::all(entry(set, way) | write);
    Group position{0, 1, 2, 3};
#pragma GCC unroll 4
    for (std::size_t i = 0; i < groups; ++i) {
      const Group group = set[i];
      const Group stays = position > lanes::all(way);
      set[i] = (group & stays) | (lanes::shift_in(before, group) & ~stays);
      before = group;
      position += lanes::all(lanes::width);
    }
    return {.hit = true};
  }

  [[gnu::always_inline]] bool absorb(Line line, std::size_t groups) {
    Group* set = first_ + index(line) * groups;
    const std::uint64_t found = find(set, line, groups);
    if (found == 0) return false;
    // A whole group is stored: a narrower store would stall the next lookup in this set.
    Group& group = set[static_cast<unsigned>(std::countr_zero(found)) / lanes::width];
    group |= (group == lanes::all(line << 1)) & lanes::all(dirty);
    return true;
  }

  std::size_t sets_;
  std::size_t set_mask_;
  std::size_t ways_;
  std::uint64_t way_mask_;
  std::size_t groups_;  // in each set
  std::vector<Group> storage_;
  Group* first_;  // aligned to a host line
};

}  // namespace gcsim

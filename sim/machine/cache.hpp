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

// Bit i is set where lane i of up to four comparisons is true.
inline std::uint64_t bits(Group a, Group b = Group{}, Group c = Group{}, Group d = Group{}) {
#ifdef __SSE2__
  const auto pack = [](Group low, Group high) {
    return _mm_packs_epi32(reinterpret_cast<__m128i>(low), reinterpret_cast<__m128i>(high));
  };
  return static_cast<unsigned>(_mm_movemask_epi8(_mm_packs_epi16(pack(a, b), pack(c, d))));
#else
  const Group bit{1, 2, 4, 8};
  const Group merged = (a & bit) | (b & bit << 4) | (c & bit << 8) | (d & bit << 12);
  return merged[0] | merged[1] | merged[2] | merged[3];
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
  using Group = lanes::Group;
  static constexpr std::uint32_t dirty = 1;
  static constexpr std::uint32_t empty = ~dirty;
  static constexpr std::size_t host_line = 64;

  struct Layout {
    Group* first;          // aligned to a host line
    std::size_t groups;    // in each set
    std::size_t set_mask;  // selects the set if their number is a power of two
    std::size_t modulus;   // the number of sets if it is not, or else zero
    std::size_t last_way;
    std::uint64_t way_mask;  // evicted lines linger in the lanes past the last way
  };

 public:
  struct Outcome {
    bool hit;
    std::uint32_t evicted;  // an entry, or zero

    [[nodiscard]] bool needs_writeback() const { return (evicted & dirty) != 0; }
    [[nodiscard]] Line victim() const { return evicted >> 1; }
  };

  // The operations on sets of `Groups` groups, or of any size if that is zero. A copy of the
  // layout, which a loop can keep in registers.
  template <std::size_t Groups>
  class Sets {
   public:
    explicit Sets(const Layout& layout) : layout_(layout) {}

    // Makes the line the newest of its set, in place of the oldest if it is absent.
    [[gnu::always_inline]] Outcome access(Line line, bool write) const {
      Group* set = set_of(line);
      if (const std::uint64_t found = find(set, line)) {
        const std::size_t way = std::countr_zero(found);
        push_over(set, entry(set, way) | write, way);
        return {true, 0};
      }
      const std::uint32_t oldest = entry(set, layout_.last_way);
      push(set, line << 1 | write);
      return {false, oldest};
    }

    // A read access that does not branch on the set's contents. It does more work, but the host
    // need not wait for a set that is not in its own cache.
    [[gnu::always_inline]] Outcome read_evenly(Line line) const {
      Group* set = set_of(line);
      const std::uint64_t found = find(set, line);
      const std::size_t way = std::countr_zero(found | ~(layout_.way_mask >> 1));
      const std::uint32_t old = entry(set, way);
      const std::uint32_t kept = old & -static_cast<std::uint32_t>(found != 0);
      push_over(set, line << 1 | kept, way);
      return {found != 0, old ^ kept};
    }

    // Takes a writeback from the level above, if the line is here. Recency does not change.
    [[gnu::always_inline]] bool absorb(Line line) const {
      Group* set = set_of(line);
      const std::uint64_t found = find(set, line);
      // Marking a lingering copy does no harm.
#pragma GCC unroll 4
      for (std::size_t i = 0, count = groups(); i < count; ++i) {
        set[i] |= matches(set[i], line) & lanes::all(dirty);
      }
      return found != 0;
    }

   private:
    [[nodiscard]] std::size_t groups() const { return Groups != 0 ? Groups : layout_.groups; }

    [[nodiscard]] Group* set_of(Line line) const {
      const auto modulus = static_cast<Line>(layout_.modulus);
      return layout_.first + (modulus == 0 ? line & layout_.set_mask : line % modulus) * groups();
    }

    static std::uint32_t entry(const Group* set, std::size_t way) {
      return reinterpret_cast<const std::uint32_t*>(set)[way];
    }

    static Group matches(Group group, Line line) {
      return (group & lanes::all(~dirty)) == lanes::all(line << 1);
    }

    // A bit for the way that holds the line.
    [[gnu::always_inline]] std::uint64_t find(const Group* set, Line line) const {
      const auto test = [&](std::size_t i) __attribute__((always_inline)) {
        return i < groups() ? matches(set[i], line) : Group{};
      };
      std::uint64_t found = 0;
      for (std::size_t i = 0; i < groups(); i += 4) {
        found |= lanes::bits(test(i), test(i + 1), test(i + 2), test(i + 3)) << i * lanes::width;
      }
      return found & layout_.way_mask;
    }

    // Whole groups are always stored: a narrower store would stall the next lookup in the set.
    [[gnu::always_inline]] void push(Group* set, std::uint32_t newest) const {
      Group before = lanes::all(newest);
#pragma GCC unroll 4
      for (std::size_t i = 0, count = groups(); i < count; ++i) {
        const Group group = set[i];
        set[i] = lanes::shift_in(before, group);
        before = group;
      }
    }

    // Pushes only as far as `way`. That is unpredictable, so a mask decides instead of a branch.
    [[gnu::always_inline]] void push_over(Group* set, std::uint32_t newest, std::size_t way) const {
      Group before = lanes::all(newest);
#pragma GCC unroll 4
      for (std::size_t i = 0, count = groups(); i < count; ++i) {
        const Group group = set[i];
        const Group stays = Group{0, 1, 2, 3} + lanes::all(i * lanes::width) > lanes::all(way);
        set[i] = (group & stays) | (lanes::shift_in(before, group) & ~stays);
        before = group;
      }
    }

    Layout layout_;
  };

  Cache(std::size_t sets, std::size_t ways)
      : layout_{.first = nullptr,
                .groups = (ways + lanes::width - 1) / lanes::width,
                .set_mask = std::bit_floor(sets) - 1,
                .modulus = std::has_single_bit(sets) ? 0 : sets,
                .last_way = ways - 1,
                .way_mask = ~std::uint64_t{0} >> (64 - ways)},
        storage_(sets * layout_.groups + host_line / sizeof(Group), lanes::all(empty)) {
    const std::size_t padding = -reinterpret_cast<std::uintptr_t>(storage_.data()) % host_line;
    layout_.first = storage_.data() + padding / sizeof(Group);
  }

  // A copy would point into the original's storage.
  Cache(Cache&&) = default;
  Cache& operator=(Cache&&) = default;

  // True only if an access would hit and change nothing. To avoid a division it may look in the
  // wrong set, which can only make it say no, since entries hold whole line numbers.
  [[nodiscard]] bool is_settled(Line line, bool write) const {
    const std::uint32_t newest = layout_.first[(line & layout_.set_mask) * layout_.groups][0];
    return (write ? newest : newest | dirty) == (line << 1 | dirty);
  }

  // Calls `use` with this cache's Sets, unrolled for the usual associativities.
  template <class Use>
  [[gnu::always_inline]] auto with_sets(Use use) {
    if (layout_.groups == 2) return use(Sets<2>(layout_));
    if (layout_.groups == 4) return use(Sets<4>(layout_));
    if (layout_.groups == 3) return use(Sets<3>(layout_));
    return use(Sets<0>(layout_));
  }

 private:
  Layout layout_;
  std::vector<Group> storage_;
};

}  // namespace gcsim

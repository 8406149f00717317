// Three cache levels, a TLB and a stream prefetcher.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "sim/machine/cache.hpp"
#include "sim/machine/geometry.hpp"
#include "sim/machine/prefetcher.hpp"
#include "traces/units.hpp"

namespace gcsim {

struct Traffic {
  std::uint64_t accesses = 0;
  std::array<std::uint64_t, 3> misses{};      // by level, those that the program waits for
  std::array<std::uint64_t, 3> prefetched{};  // by level, those that the prefetcher hid
  std::array<std::uint64_t, 3> chained{};     // of the misses, those that no other could overlap
  std::uint64_t tlb_misses = 0;
  std::uint64_t writebacks = 0;  // lines written to memory

  Traffic& operator+=(const Traffic& other);
  friend bool operator==(const Traffic&, const Traffic&) = default;
};

// The levels are not inclusive: each is looked up only after a miss in the one above, and filled
// on a miss. A dirty victim goes to the next level that holds its line, or else to memory, before
// the missing line is fetched. The prefetcher only decides how a miss is counted, so the caches
// hold the same lines with and without it. Addresses are below 2^36 - 32.
class MemoryHierarchy {
 public:
  static constexpr unsigned max_sampling = 16;

  // With `sampling` N, a power of two, only every Nth line and page is simulated, in 1/N of the
  // sets, and each event counts N times. Throws an Error for a bad geometry or sampling.
  explicit MemoryHierarchy(const MemoryGeometry& geometry, unsigned sampling = 1);

  [[gnu::always_inline]] void load(Address address, Traffic& traffic) {
    access<false>(raw(address), traffic);
  }
  [[gnu::always_inline]] void store(Address address, Traffic& traffic) {
    access<true>(raw(address), traffic);
  }

  // A store whose address came from the last miss.
  [[gnu::always_inline]] void chase(Address address, Traffic& traffic) {
    const auto before = traffic.misses;
    store(address, traffic);
    for (std::size_t level = 0; level < before.size(); ++level)
      traffic.chained[level] += traffic.misses[level] - before[level];
  }

  // One access to each line of [low, low + size), ascending.
  [[gnu::always_inline]] void load_range(Address low, Bytes size, Traffic& traffic) {
    access_range<false>(raw(low), size, traffic);
  }
  [[gnu::always_inline]] void store_range(Address low, Bytes size, Traffic& traffic) {
    access_range<true>(raw(low), size, traffic);
  }

  // One store to each line of [high - size, high), descending, as a bump allocator makes them.
  void store_downwards(Address high, Bytes size, Traffic& traffic);

 private:
  // Numbers the sampled lines, or pages, consecutively.
  struct Sampler {
    Sampler(Bytes unit, unsigned sampling)
        : skipped(unit.count * (sampling - 1)), shift(std::countr_zero(unit.count * sampling)) {}

    [[nodiscard]] bool takes(std::uint64_t address) const { return (address & skipped) == 0; }
    [[nodiscard]] Line number(std::uint64_t address) const { return address >> shift; }

    std::uint64_t skipped;
    std::uint64_t shift;
  };

  template <bool Write>
  [[gnu::always_inline]] void access(std::uint64_t address, Traffic& traffic) {
    const std::uint64_t line_end = address | offset_mask_;
    if (line_end == (Write ? just_stored_ : just_used_)) {
      traffic.accesses += weight_;
      return;
    }
    if (pages_.takes(address) && !tlb_.is_settled(pages_.number(address), false)) {
      translate(pages_.number(address), traffic);
    }
    if (!lines_.takes(address)) return;
    traffic.accesses += weight_;
    const Line line = lines_.number(address);
    if (!caches_[0].is_settled(line, Write)) touch(line, Write, traffic);
    just_used_ = line_end;
    just_stored_ = Write ? line_end : 0;
  }

  template <bool Write>
  [[gnu::always_inline]] void access_range(std::uint64_t low, Bytes size, Traffic& traffic) {
    if (size == Bytes{}) return;
    const std::uint64_t last = (low + size.count - 1) | offset_mask_;
    for (std::uint64_t address = low | offset_mask_;; address += offset_mask_ + 1) {
      access<Write>(address, traffic);
      if (address == last) return;
    }
  }

  void translate(Line page, Traffic& traffic);
  void touch(Line line, bool write, Traffic& traffic);
  // Stores to the lines below `top`, down to `bottom`.
  void store_batch(Line top, Line bottom, Traffic& traffic);

  std::uint64_t weight_;
  std::uint64_t offset_mask_;
  // The last byte of the latest line, or zero. Using it again changes neither L1 nor the TLB.
  std::uint64_t just_used_ = 0;
  std::uint64_t just_stored_ = 0;
  Sampler lines_;
  Sampler pages_;
  bool prefetch_;
  std::array<Cache, 3> caches_;
  Cache tlb_;
  Prefetcher prefetcher_;
};

}  // namespace gcsim

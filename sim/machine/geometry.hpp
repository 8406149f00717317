// The shape of a machine's data caches and TLB.
#pragma once

#include <array>
#include <cstdint>

#include "traces/units.hpp"

namespace gcsim {

inline constexpr unsigned max_ways = 64;

struct CacheGeometry {
  Bytes size;
  unsigned ways = 0;

  [[nodiscard]] std::uint64_t sets(Bytes line) const { return size.count / line.count / ways; }
  friend bool operator==(const CacheGeometry&, const CacheGeometry&) = default;
};

struct MemoryGeometry {
  Bytes line{64};
  std::array<CacheGeometry, 3> caches{
      {{Bytes{32 << 10}, 8}, {Bytes{1 << 20}, 8}, {Bytes{32 << 20}, 16}}};
  // The last-level TLB, of 4 KiB pages. A miss in the levels above it costs next to nothing.
  unsigned tlb_entries = 2048;
  unsigned tlb_ways = 8;
  bool prefetch = true;

  friend bool operator==(const MemoryGeometry&, const MemoryGeometry&) = default;
};

// This machine's caches, with the defaults for what the system does not tell. Passes check().
MemoryGeometry host_geometry();

// The same, with a guess at the part of the last level that a virtual machine is left.
MemoryGeometry usable_geometry();

// Throws an Error that names the cause if the geometry is impossible or absurd.
void check(const MemoryGeometry& geometry);

}  // namespace gcsim

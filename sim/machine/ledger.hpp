// Counted work and memory traffic, before any price is put on them.
#pragma once

#include <array>
#include <cstdint>

#include "heap/work.hpp"
#include "sim/machine/memory_hierarchy.hpp"

namespace gcsim {

// The memory events that cost time. A miss counts at every level that it passes.
inline constexpr std::array<std::string_view, 8> stall_names{
    "l1_miss",     "l2_miss",  "l3_miss",    "l2_prefetch",
    "l3_prefetch", "tlb_miss", "l2_chained", "l3_chained"};
inline constexpr std::size_t stall_kinds = stall_names.size();

inline std::array<std::uint64_t, stall_kinds> stalls_of(const Traffic& traffic) {
  return {traffic.misses[0],     traffic.misses[1],  traffic.misses[2],  traffic.prefetched[1],
          traffic.prefetched[2], traffic.tlb_misses, traffic.chained[1], traffic.chained[2]};
}

inline Traffic traffic_of(const std::array<std::uint64_t, stall_kinds>& stalls) {
  const auto [l1, l2, l3, l2_prefetch, l3_prefetch, tlb, l2_chained, l3_chained] = stalls;
  return {.misses = {l1, l2, l3},
          .prefetched = {0, l2_prefetch, l3_prefetch},
          .chained = {0, l2_chained, l3_chained},
          .tlb_misses = tlb};
}

using WorkCounts = std::array<std::uint64_t, work_units.size()>;

struct Ledger {
  WorkCounts work{};
  std::array<Traffic, activities> traffic{};

  Ledger& operator+=(const Ledger& other) {
    for (std::size_t i = 0; i < work.size(); ++i) work[i] += other.work[i];
    for (std::size_t i = 0; i < traffic.size(); ++i) traffic[i] += other.traffic[i];
    return *this;
  }

  [[nodiscard]] Ledger part(double share) const {
    Ledger it = *this;
    const auto scale = [&](std::uint64_t& count) {
      count = static_cast<std::uint64_t>(share * static_cast<double>(count));
    };
    std::ranges::for_each(it.work, scale);
    for (Traffic& own : it.traffic) {
      for (std::uint64_t* count : {&own.accesses, &own.tlb_misses, &own.writebacks}) scale(*count);
      std::ranges::for_each(own.misses, scale);
      std::ranges::for_each(own.prefetched, scale);
      std::ranges::for_each(own.chained, scale);
    }
    return it;
  }

  [[nodiscard]] Traffic total_traffic() const {
    Traffic total;
    for (const Traffic& part : traffic) total += part;
    return total;
  }
};

}  // namespace gcsim

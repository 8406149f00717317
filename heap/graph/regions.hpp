// Where the spaces of a plan lie, if each has a region of addresses to itself.
#pragma once

#include "traces/units.hpp"

namespace gcsim::regions {

inline constexpr Bytes size{std::uint64_t{1} << 33};
inline constexpr Address nursery_start{0};
inline constexpr Address mature_start = nursery_start + size;  // two regions
inline constexpr Address large_start = mature_start + size * 2;

inline constexpr Bytes largest_small_object{8 << 10};

}  // namespace gcsim::regions

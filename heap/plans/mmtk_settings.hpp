// The settings of the collectors of Jikes RVM's MMTk, and where their spaces lie.
#pragma once

#include <vector>

#include "heap/settings.hpp"
#include "traces/units.hpp"

namespace gcsim {

enum class NurseryPolicy : std::uint8_t { bounded, fixed, appel };

SettingSpecs generational_setting_specs();
inline SettingSpecs whole_heap_setting_specs() { return generational_setting_specs().first(1); }

namespace mmtk {

inline constexpr Bytes region{std::uint64_t{1} << 33};
inline constexpr Address nursery_start{0};
inline constexpr Address mature_start = nursery_start + region;  // two regions
inline constexpr Address large_start = mature_start + region * 2;

inline constexpr Bytes largest_small_object{8 << 10};

}  // namespace mmtk
}  // namespace gcsim

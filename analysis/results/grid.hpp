// The settings that --vary asks for.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "heap/settings.hpp"

namespace gcsim {

inline constexpr std::size_t max_grid_points = 100'000;

struct Axis {
  std::string name;  // the runtime's own
  std::vector<std::uint64_t> values;
};

// Of "o=40,80,120". An item "A..B" doubles from A to B, and "A..B:N" takes N geometric steps.
// Throws UsageError.
Axis parse_axis(SettingSpecs specs, const std::string& text);

// Every combination, over the settings in `base`. The last axis changes fastest.
std::vector<Settings> cross(const Settings& base, std::span<const Axis> axes);

// Both of the above, for --set and --vary as they were typed.
std::vector<Settings> parse_grid(SettingSpecs specs, std::span<const std::string> set,
                                 std::span<const std::string> vary);

}  // namespace gcsim

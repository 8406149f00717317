// What the text importer and exporter agree on. See docs/text-traces.md.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "traces/event.hpp"

namespace gcsim::text {

// Each list is in the order of its enumeration.
inline constexpr auto non_object_names = std::to_array<std::string_view>({"null", "foreign"});
inline constexpr auto kind_names =
    std::to_array<std::string_view>({"scanned", "opaque", "ephemeron", "reference"});
inline constexpr auto placement_names =
    std::to_array<std::string_view>({"young", "young_after_gap", "direct", "carved"});
inline constexpr auto area_names =
    std::to_array<std::string_view>({"globals", "plugins", "native", "stack"});
inline constexpr auto event_names = std::to_array<std::string_view>(
    {"off_heap", "resource", "array_fill", "finaliser", "indirection", "minor", "slice", "major",
     "full_major", "compact", "set", "phase_begin", "phase_end", "soft", "window", "ramp_up",
     "ramp_down", "fork", "shareable"});
static_assert(area_names.size() == root_areas);
static_assert(event_names.size() == static_cast<std::size_t>(last_event_kind) + 1);

constexpr Kind default_kind(std::uint32_t slots) {
  return slots == 0 ? Kind::opaque : Kind::scanned;
}

}  // namespace gcsim::text

// The settings of HotSpot's models, and the sizes that the JVM derives from them as it starts.
#pragma once

#include "runtimes/hotspot/common/flag_table.hpp"
#include "traces/units.hpp"

namespace gcsim::hotspot {

SettingSpecs setting_specs(Gc gc);
// Those of any collector, and `collector` itself.
SettingSpecs measurable_specs();

// Each collector has its own set of settings.
Gc collector_with(const Settings& settings);
inline bool can_deduplicate(const Settings& settings) {
  return can_deduplicate(collector_with(settings), settings.at("jdk"));
}

// -Xmn and -Xms each set two flags, and so take back what the program's own flags said of those.
Settings with_implied_flags(Settings pinned);

inline constexpr Bytes heap_grain{2 << 20};
inline constexpr Bytes default_old{5'452'592};  // OldSize

inline Bytes round_down(Bytes size, Bytes grain) { return size / grain.count * grain.count; }
inline Bytes round_up(Bytes size, Bytes grain) {
  return round_down(size + grain - Bytes{1}, grain);
}

// Zero where the flags leave it open.
struct YoungFlags {
  Bytes least, most;
  explicit YoungFlags(const Settings& settings);
};

// Of Serial and Parallel (GenArguments).
struct GenerationSizes {
  Bytes min_young, initial_young, max_young;
  Bytes min_old, initial_old, max_old;
  bool is_refitted;  // to the initial heap, which the JVM warns of

  // Both generations are multiples of `grain`.
  GenerationSizes(const Settings& settings, Bytes grain);
};

// Of G1.
Bytes region_size(const Settings& settings);

std::uint64_t most_workers(const Settings& settings);
// That work in a pause.
std::uint64_t pause_workers(const Settings& settings, Bytes committed);
// The part of their CPU time for which the program waits.
double stopped_share(const Settings& settings, std::uint64_t workers);

}  // namespace gcsim::hotspot

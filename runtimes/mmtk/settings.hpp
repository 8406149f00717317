// The settings of the collectors of Jikes RVM's MMTk.
#pragma once

#include <vector>

#include "heap/settings.hpp"
#include "traces/units.hpp"

namespace gcsim {

enum class NurseryPolicy : std::uint8_t { bounded, fixed, appel };

SettingSpecs generational_setting_specs();
inline SettingSpecs whole_heap_setting_specs() { return generational_setting_specs().first(1); }

}  // namespace gcsim

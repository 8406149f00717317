// Which settings a JVM takes as they are given, after the user's own flags.
#pragma once

#include <optional>

#include "heap/settings.hpp"

namespace gcsim::hotspot {

// See Runtime::startable.
std::optional<Settings> consistent_flags(const Settings& current, Settings pinned);

// Whether a line with these changes needs -Xms too, or the JVM would derive another.
bool moves_initial_size(const Settings& changes);

}  // namespace gcsim::hotspot

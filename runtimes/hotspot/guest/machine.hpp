// The machine as the JVM sees it: a container's limits count.
#pragma once

#include <string>

#include "runtimes/hotspot/guest/flags.hpp"
#include "traces/units.hpp"

namespace gcsim::record::hotspot {

Bytes machine_memory();
std::uint64_t machine_processors(const Flags& flags);
// What the JVM picks if no flag names a collector.
std::string default_collector(const Flags& flags);

}  // namespace gcsim::record::hotspot

// The machine as the JVM sees it: a container's limits count.
#pragma once

#include "runtimes/hotspot/common/flag_table.hpp"
#include "runtimes/hotspot/guest/vm/flags.hpp"

namespace gcsim::record::hotspot {

std::uint64_t machine_processors(const Flags& flags);
// What the JVM picks if no flag names a collector.
gcsim::hotspot::Gc default_collector(const Flags& flags);

}  // namespace gcsim::record::hotspot

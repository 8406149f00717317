// Small loops that time the machine itself, with no runtime involved.
#pragma once

#include "sim/machine/profile.hpp"

namespace gcsim {

double probe_hertz();
// A last-level cache is shared, with other cores or other guests. This is what one thread gets.
Bytes probe_last_level_size(const MemoryGeometry& geometry);
Latencies probe_latencies(const MemoryGeometry& geometry, double hertz);

}  // namespace gcsim

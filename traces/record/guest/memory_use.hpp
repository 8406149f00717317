// How much of this process is resident.
#pragma once

#include <cstddef>
#include <string_view>

#include "traces/units.hpp"

namespace gcsim::record {

// A line of /proc/self/status, such as "VmHWM". Zero if it cannot be read.
Bytes status_size(std::string_view name);

// Without the memory that is shared with gcsim.
Bytes peak_resident();

Bytes resident_part(const void* start, std::size_t size);

}  // namespace gcsim::record

// How much of this process is resident.
#pragma once

#include <cstddef>

#include "traces/record/shared/resident.hpp"
#include "traces/record/shared/shared_memory.hpp"

namespace gcsim::record {

// To be called as a measured program exits.
void report_memory(Farewell& farewell);

Bytes resident_part(const void* start, std::size_t size);

// What the guest library itself holds of malloc, in blocks of up to 128 KiB.
Bytes own_small_blocks();

}  // namespace gcsim::record

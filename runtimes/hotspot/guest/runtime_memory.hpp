// Programs size their caches and buffers by Runtime.maxMemory, and so does the JDK.
#pragma once

#include "traces/units.hpp"

namespace gcsim::record::hotspot {

// Makes java.lang.Runtime report a heap of that size, as full as the recording heap is.
void imitate_runtime_memory(Bytes size);

}  // namespace gcsim::record::hotspot

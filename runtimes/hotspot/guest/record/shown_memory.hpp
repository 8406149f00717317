// Makes Runtime and the management beans describe the user's heap, and not the recording heap.
#pragma once

#include <functional>

#include "runtimes/hotspot/guest/record/user_heap.hpp"

namespace gcsim::record::hotspot {

struct ShownHeap {
  UserHeap heap;
  Bytes allocated;
};

// `read` may be called on any thread. It is told whether the program asks how full the heap is.
void show_memory(std::function<ShownHeap(bool asks_for_use)> read);

// The function to bind a native method to, in place of the library's own.
void* memory_native_for(void* function);

}  // namespace gcsim::record::hotspot

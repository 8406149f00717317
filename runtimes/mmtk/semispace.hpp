// SemiSpace: the program allocates in half of the heap, and a collection copies to the other.
#pragma once

#include "heap/graph/copy_space.hpp"
#include "runtimes/mmtk/whole_heap.hpp"

namespace gcsim {

template <Meter M>
using SemiSpace = WholeHeap<M, CopySpace<M>>;

}  // namespace gcsim

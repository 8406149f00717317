// SemiSpace: the program allocates in half of the heap, and a collection copies to the other.
#pragma once

#include "heap/plans/copy_space.hpp"
#include "heap/plans/whole_heap.hpp"

namespace gcsim {

template <Meter M>
using SemiSpace = WholeHeap<M, CopySpace<M>>;

}  // namespace gcsim

// MarkSweep: the program allocates from segregated free lists, which a collection rebuilds.
#pragma once

#include "heap/graph/mark_sweep_space.hpp"
#include "runtimes/mmtk/whole_heap.hpp"

namespace gcsim {

template <Meter M>
using MarkSweep = WholeHeap<M, MarkSweepSpace<M>>;

}  // namespace gcsim

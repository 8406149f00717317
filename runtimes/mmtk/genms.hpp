// GenMS: a nursery over segregated free lists. Mature objects never move, and need no reserve.
#pragma once

#include "heap/graph/mark_sweep_space.hpp"
#include "runtimes/mmtk/generational.hpp"

namespace gcsim {

template <Meter M>
using GenMs = Generational<M, MarkSweepSpace<M>>;

}  // namespace gcsim

// GenImmix, Jikes RVM's production collector: a nursery over an Immix space.
#pragma once

#include "heap/graph/immix_space.hpp"
#include "runtimes/mmtk/generational.hpp"

namespace gcsim {

template <Meter M>
using GenImmix = Generational<M, ImmixSpace<M>>;

}  // namespace gcsim

// GenImmix, Jikes RVM's production collector: a nursery over an Immix space.
#pragma once

#include "heap/plans/generational.hpp"
#include "heap/plans/immix_space.hpp"

namespace gcsim {

template <Meter M>
using GenImmix = Generational<M, ImmixSpace<M>>;

}  // namespace gcsim

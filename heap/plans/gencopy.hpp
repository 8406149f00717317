// GenCopy: a nursery over two semispaces. Mature objects move at every full collection, and need as
// much again in reserve.
#pragma once

#include "heap/plans/copy_space.hpp"
#include "heap/plans/generational.hpp"

namespace gcsim {

template <Meter M>
using GenCopy = Generational<M, CopySpace<M>>;

}  // namespace gcsim

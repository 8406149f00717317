// GenCopy: a nursery over two semispaces. Mature objects move at every full collection, and need as
// much again in reserve.
#pragma once

#include "heap/graph/copy_space.hpp"
#include "runtimes/mmtk/generational.hpp"

namespace gcsim {

template <Meter M>
using GenCopy = Generational<M, CopySpace<M>>;

}  // namespace gcsim

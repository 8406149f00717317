// The memory limit to give a container, and what it is made of.
#pragma once

#include "analysis/advice/goal.hpp"

namespace gcsim {

struct ContainerSize {
  // The goal must size one for this prediction. `live` is the program's most live data, if known.
  ContainerSize(const Goal& goal, const Result& predicted, Figure live);

  Bytes limit;
  double heap, native, other_processes, rest, margin;  // these add up to it
  Figure live_growth;  // by what share the live data could grow before the heap is full
};

}  // namespace gcsim

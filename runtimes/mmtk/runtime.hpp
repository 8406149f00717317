// The collectors of Jikes RVM's MMTk, which exist here only as models.
#pragma once

#include "sim/runtime.hpp"

namespace gcsim::mmtk {

const Runtime& runtime();

}  // namespace gcsim::mmtk

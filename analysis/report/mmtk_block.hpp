// A result as the block of statistics that Jikes RVM prints, for scripts that parse it.
#pragma once

#include "sim/result.hpp"

namespace gcsim {

// Of a prediction. A run that is out of memory prints an error in place of the block.
std::string mmtk_block(const Result& result);

}  // namespace gcsim

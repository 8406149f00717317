// The fast engine that any model can have: a whole replay without the cache model.
#pragma once

#include "sim/engine.hpp"

namespace gcsim {

std::unique_ptr<Engine> cacheless_engine(const Model& model, ExactEngine& exact);

}  // namespace gcsim

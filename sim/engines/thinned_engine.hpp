// A fast engine that replays a sample of the objects' lives. It suits a collector whose work
// depends on neither the objects' sizes nor their pointers, which a sample lacks.
#pragma once

#include "sim/engine.hpp"

namespace gcsim {

// A small trace, or one whose sample cannot be saved, gets the cacheless engine.
std::unique_ptr<Engine> thinned_engine(const Model& model, ExactEngine& exact);

}  // namespace gcsim

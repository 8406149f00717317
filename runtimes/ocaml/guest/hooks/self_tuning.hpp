// Finds out what advice has to allow for: the user's OCAMLRUNPARAM, and the program's own Gc.set.
#pragma once

#include "traces/record/shared/shared_memory.hpp"

namespace gcsim::record::ocaml {

// To be called before the runtime starts.
void watch_self_tuning(Farewell& farewell);
void note_gc_set(Farewell& farewell);

}  // namespace gcsim::record::ocaml

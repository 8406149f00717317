// Times an OCaml program's collector through the runtime's hooks, at the user's settings.
#pragma once

#include "runtimes/ocaml/guest/vm/runtime.hpp"
#include "traces/record/guest/guest.hpp"

namespace gcsim::record::ocaml {

// To be called before the runtime starts. If it throws, the program runs as it would have.
void measure(Guest& guest, Runtime& runtime);

}  // namespace gcsim::record::ocaml

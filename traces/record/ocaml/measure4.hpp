// Times an OCaml 4 program's collector through the runtime's hooks, at the user's settings.
#pragma once

#include "traces/record/guest/guest.hpp"

namespace gcsim::record::ocaml {

// To be called before the runtime starts. If it throws, the program runs as it would have.
void measure_ocaml4(Guest& guest);

}  // namespace gcsim::record::ocaml

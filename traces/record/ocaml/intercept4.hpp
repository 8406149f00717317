// Puts a Recorder4 between an OCaml 4 program and its runtime.
#pragma once

#include "traces/record/guest/guest.hpp"

namespace gcsim::record::ocaml {

// To be called before the runtime starts. If it throws, the program runs as it would have.
void record_ocaml4(Guest& guest);

}  // namespace gcsim::record::ocaml

// An OCaml program's roots, as the trace last showed them.
#pragma once

#include "runtimes/ocaml/guest/record/shadow.hpp"
#include "traces/record/guest/root_mirror.hpp"

namespace gcsim::record::ocaml {

using Roots = RootMirror<Shadow, unit>;

}  // namespace gcsim::record::ocaml

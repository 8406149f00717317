// An OCaml program's roots, as the trace last showed them.
#pragma once

#include "traces/record/guest/root_mirror.hpp"
#include "traces/record/ocaml/shadow.hpp"

namespace gcsim::record::ocaml {

using Roots = RootMirror<Shadow, unit>;

}  // namespace gcsim::record::ocaml

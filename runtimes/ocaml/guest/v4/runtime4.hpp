// The runtimes of OCaml 4.13 and 4.14.
#pragma once

#include "runtimes/ocaml/guest/vm/runtime.hpp"

namespace gcsim::record::ocaml {

// Throws if a symbol is missing.
Runtime* make_runtime4();

}  // namespace gcsim::record::ocaml

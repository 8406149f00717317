// The runtimes of OCaml 5.
#pragma once

#include "runtimes/ocaml/guest/vm/runtime.hpp"

namespace gcsim::record::ocaml {

// Throws if a symbol is missing.
Runtime* make_runtime5();

}  // namespace gcsim::record::ocaml

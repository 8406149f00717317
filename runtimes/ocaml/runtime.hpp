// Native OCaml, versions 4 and 5.
#pragma once

#include "sim/runtime.hpp"

namespace gcsim::ocaml {

const Runtime& runtime();

}  // namespace gcsim::ocaml

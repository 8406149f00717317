// Recording, measuring and calibrating on OCaml.
#pragma once

#include "sim/real_runtime.hpp"

namespace gcsim::ocaml {

const RealRuntime& real_runtime();

}  // namespace gcsim::ocaml

// Where the releases of OCaml 4 differ.
#pragma once

#include "heap/cells/marker.hpp"

namespace gcsim {

struct Ocaml4Rules {
  MarkLoop mark_loop;
};

}  // namespace gcsim

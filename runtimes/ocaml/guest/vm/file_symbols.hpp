// The symbols of an executable that was linked without -E, as far as its file still holds them.
#pragma once

namespace gcsim::record::ocaml {

// If OCaml's runtime is among them, find_symbol then finds them too. For the main thread.
void use_file_symbols();
// By those, or else by the exported ones. Null if it is not known.
const char* function_at(const void* address);

}  // namespace gcsim::record::ocaml

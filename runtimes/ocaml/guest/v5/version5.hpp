// Which release of OCaml 5 an executable was built with.
#pragma once

#include <string>

namespace gcsim::record::ocaml {

bool is_later_than_known();
// As a trace names it. Just "ocaml-5" for such a later one.
std::string name_of_version_5();

}  // namespace gcsim::record::ocaml

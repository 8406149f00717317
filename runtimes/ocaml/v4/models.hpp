// The models of OCaml 4, oldest first.
#pragma once

#include "sim/model.hpp"

namespace gcsim::ocaml {

std::vector<Model> models_of_version_4(const Family& family);

}  // namespace gcsim::ocaml

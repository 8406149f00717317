// The models of OCaml 5, oldest first.
#pragma once

#include "sim/model.hpp"

namespace gcsim::ocaml {

std::vector<Model> models_of_version_5(const Family& family);

}  // namespace gcsim::ocaml

// The models of each major version, oldest first.
#pragma once

#include "sim/model.hpp"

namespace gcsim::ocaml {

std::vector<Model> models_of_version_4(const Family& family);
std::vector<Model> models_of_version_5(const Family& family);

}  // namespace gcsim::ocaml

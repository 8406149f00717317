// The models of MMTk's plans.
#pragma once

#include "sim/model.hpp"

namespace gcsim::mmtk {

std::vector<Model> models_of(const Family& family);

}  // namespace gcsim::mmtk

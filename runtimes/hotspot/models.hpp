// The models of HotSpot's collectors.
#pragma once

#include "sim/model.hpp"

namespace gcsim::hotspot {

std::vector<Model> models_of(const Family& family);

}  // namespace gcsim::hotspot

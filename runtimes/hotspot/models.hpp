// HotSpot's collectors, in the order of Gc. Each is a family, with prices of its own.
#pragma once

#include <span>

#include "runtimes/hotspot/common/flag_table.hpp"
#include "sim/model.hpp"

namespace gcsim::hotspot {

Gc collector_of(const Model& model);

std::vector<Model> models_of(std::span<const Family, 3> families);

}  // namespace gcsim::hotspot

// The difference of two builds, as text and as JSON.
#pragma once

#include "analysis/diff/contrast.hpp"

namespace gcsim {

std::string report(const Contrast& contrast);
Json to_json(const Contrast& contrast);

}  // namespace gcsim

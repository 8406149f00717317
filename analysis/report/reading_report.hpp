// A Reading as text and as JSON.
#pragma once

#include <string>

#include "analysis/readers/reading.hpp"

namespace gcsim {

std::string report(const Reading& reading);
// Its Result, with further keys.
std::string to_json_text(const Reading& reading);

}  // namespace gcsim

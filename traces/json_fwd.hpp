// The JSON library is slow to compile, so headers only name its type.
#pragma once

#include <nlohmann/json_fwd.hpp>

namespace gcsim {

using Json = nlohmann::ordered_json;

}  // namespace gcsim

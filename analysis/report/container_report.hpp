// A container's limit, in words and in JSON.
#pragma once

#include "analysis/advice/container.hpp"
#include "traces/json_fwd.hpp"

namespace gcsim {

std::vector<std::string> sentences_on(const ContainerSize& container);
// The keys that it adds to advice.
Json to_json(const ContainerSize& container);

}  // namespace gcsim

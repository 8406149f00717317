// A Result as JSON. The keys are a contract: see docs/commands.md.
#pragma once

#include "sim/result.hpp"
#include "traces/json_file.hpp"

namespace gcsim {

inline constexpr int result_schema = 1;

Json to_json(const Result& result);
Result result_from_json(const Json& in);

}  // namespace gcsim

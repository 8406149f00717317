// A Result as JSON. The keys are a contract: see docs/commands.md.
#pragma once

#include "sim/result.hpp"
#include "traces/json_file.hpp"
#include "traces/stored_warnings.hpp"

namespace gcsim {

inline constexpr int result_schema = 1;

Json to_json(const Result& result);
Result result_from_json(const Json& in);

// One result stands alone, and several are the "points" of a document.
Json to_json(const std::vector<Result>& results);
std::vector<Result> results_from_json(const Json& in);
std::vector<Result> load_results(const std::filesystem::path& path);

}  // namespace gcsim

#include "analysis/measurement_files.hpp"

#include "analysis/result_json.hpp"
#include "sim/baseline.hpp"

namespace gcsim {

std::vector<Result> load_measurements(const std::filesystem::path& path, const TraceHeader& trace) {
  std::vector<Result> results = load_results(path);
  for (const Result& result : results) {
    try {
      if (result.kind != Result::Kind::measured)
        throw Error("it is a prediction, not a measurement");
      scenario_of(result, trace);
    } catch (const Error& error) {
      throw Error("{}: {}", path.string(), error.what());
    }
  }
  return results;
}

Result load_baseline(const std::filesystem::path& path, const TraceHeader& trace) {
  const std::vector<Result> results = load_measurements(path, trace);
  if (results.size() > 1) {
    throw Error("{}: it has {} settings, and a baseline is of one", path.string(), results.size());
  }
  if (!results.front().time.gc_seconds || !results.front().time.mutator_seconds) {
    throw Error("{}: a baseline needs time.gc_seconds and time.mutator_seconds", path.string());
  }
  return results.front();
}

}  // namespace gcsim

#include "analysis/compare/measurement_files.hpp"

#include "analysis/inference/measured_scenario.hpp"
#include "analysis/readers/recognise.hpp"
#include "analysis/results/result_json.hpp"
#include "runtimes/list.hpp"

namespace gcsim {
namespace {

std::vector<Result> results_in(const std::filesystem::path& path) {
  // A pipe cannot be read twice, and is taken for gcsim's own JSON.
  std::error_code unreadable;
  const std::optional<Reading> reading =
      std::filesystem::is_regular_file(path, unreadable) ? recognise_file(path) : std::nullopt;
  if (!reading) return load_results(path);
  const Result& result = reading->result;
  if (!result.model.empty() && model_of_measured(result.model) == nullptr) {
    throw Error("{}: it is from {}, of which gcsim has no model; gcsim read shows its figures",
                path.string(), result.model);
  }
  return {result};
}

}  // namespace

std::vector<Result> load_measurements(const std::filesystem::path& path, const TraceHeader& trace) {
  std::vector<Result> results = results_in(path);
  // A tuning may have tried collectors that have no model, beside those that do.
  const auto has_no_model = [](const Result& it) {
    return !it.model.empty() && model_of_measured(it.model) == nullptr;
  };
  if (!std::ranges::all_of(results, has_no_model)) std::erase_if(results, has_no_model);
  for (const Result& result : results) {
    try {
      if (result.kind != Result::Kind::measured)
        throw Error("it is a prediction, not a measurement");
      if (is_incomplete(result)) {
        throw Error("it lacks some collections, and gives only a lower bound; gcsim read says why");
      }
      scenario_of(result, trace);
    } catch (const Error& error) {
      throw Error("{}: {}", path.string(), error.what());
    }
  }
  return results;
}

std::vector<Result> load_baseline(const std::filesystem::path& path, const TraceFile& file) {
  const TraceHeader& trace = file.header();
  constexpr std::size_t most_settings = 100;
  std::vector<Result> results = load_measurements(path, trace);
  if (results.size() > most_settings) {
    throw Error("{}: it has {} settings, and a baseline has at most {}", path.string(),
                results.size(), most_settings);
  }
  for (const Result& result : results) {
    const Model* own = model_of_measured(result.model);
    const Model& traced = default_model(trace);
    if (own != nullptr && own->runtime().real() != nullptr &&
        &own->runtime() != &traced.runtime() && trace.runtime.starts_with(traced.recorded_as))
      throw Error("{}: it is of {}, and the trace of {}", path.string(), result.model,
                  trace.runtime);
    if (result.time.gc_seconds && result.time.mutator_seconds) continue;
    throw Error(
        "{}: a baseline needs time.gc_seconds and time.mutator_seconds, which counts alone "
        "or a lower bound do not give",
        path.string());
  }
  try {
    // At other settings than the recorded ones, a program may really allocate more or less.
    check_same_work(as_baseline(results, file).front().measured, file);
  } catch (const Error& error) {
    throw Error("{}: {}", path.string(), error.what());
  }
  return results;
}

Warnings caveats_of(const Result& measurement) {
  if (!measurement.settings.empty()) return {};
  Warnings caveats = measurement.warnings;
  caveats.push_back(warning::no_settings());
  return caveats;
}

}  // namespace gcsim

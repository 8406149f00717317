#include "gcsim/gcsim.hpp"

#include "analysis/compare/measured_scenario.hpp"
#include "analysis/compare/measurement_files.hpp"
#include "analysis/sweep/answer.hpp"
#include "analysis/sweep/sweep.hpp"
#include "runtimes/list.hpp"
#include "traces/writer.hpp"

namespace gcsim {
namespace {

std::vector<std::string> texts_of(const Warnings& warnings) {
  std::vector<std::string> texts;
  for (const Warning& it : warnings) texts.push_back(it.text);
  return texts;
}

Prediction prediction_of(const Result& result) {
  Prediction prediction{
      result.model, result.settings, {}, result.out_of_memory, texts_of(result.warnings)};
  for (const FigureSpec& spec : figure_specs()) {
    if (const Figure figure = spec.of(result)) prediction.figures[spec.path()] = *figure;
  }
  return prediction;
}

// Adds what has to be said of it to `warnings`.
std::vector<Result> baseline_of(const Options& options, const TraceFile& trace,
                                Warnings& warnings) {
  if (options.baseline.empty()) return {};
  std::vector<Result> baseline = load_baseline(options.baseline, trace);
  warnings = caveats_of(baseline.front());
  return baseline;
}

}  // namespace

TraceHeader read_trace(const std::filesystem::path& path, TraceSink& sink) {
  const TraceFile trace(path);
  trace.read(sink);
  return trace.header();
}

void write_trace(const std::filesystem::path& path, const TraceHeader& header,
                 const std::function<void(TraceSink&)>& produce) {
  TraceHeader written = header;  // the caller has chosen what to put in it
  screen_command(written.command, written.arguments_digest, Arguments::keep);
  TraceWriter writer(path, written);
  produce(writer);
  writer.finish();
}

Prediction replay_trace(const std::filesystem::path& trace, const Options& options) {
  const Trace file = open_trace(trace);
  const Model& model = chosen_model(file, options.model);
  const Scenario scenario{&model, parse_settings(model.settings, {&options.set, 1})};
  Predictor predictor(file, {choose_profile(options.profile), options.cache_model});
  Warnings warnings;
  predictor.scale_to(as_baseline(baseline_of(options, file, warnings), file));
  Result result = predictor.predict(scenario);
  result.warnings.insert(result.warnings.begin(), warnings.begin(), warnings.end());
  return prediction_of(result);
}

SweptGrid sweep_trace(const std::filesystem::path& trace, const std::vector<std::string>& vary,
                      const Options& options, std::optional<Bytes> max_memory) {
  SweepRequest request;
  request.traces = {trace};
  request.set = {options.set};
  request.vary = vary;
  request.partial = options.partial;
  request.options = {choose_profile(options.profile), options.cache_model};
  if (!options.model.empty()) request.models = {options.model};
  Warnings warnings;
  if (!options.baseline.empty())
    request.baselines = {baseline_of(options, TraceFile(trace), warnings)};
  if (max_memory) request.goal.memory_bytes = max_memory->real();

  Sweep sweep(request, {});
  const Answer answer(sweep.conclude(sweep.evaluate()), {});
  warnings.insert(warnings.end(), answer.warnings.begin(), answer.warnings.end());
  SweptGrid grid{{}, answer.frontier, answer.results.best, texts_of(warnings)};
  for (const Result& point : answer.results.wholes) grid.points.push_back(prediction_of(point));
  return grid;
}

}  // namespace gcsim

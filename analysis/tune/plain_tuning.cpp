#include "analysis/tune/plain_tuning.hpp"

#include "analysis/advice/choice.hpp"
#include "analysis/advice/guesswork.hpp"
#include "analysis/advice/simulation.hpp"
#include "analysis/advice/tuning.hpp"
#include "analysis/readers/recognise.hpp"
#include "analysis/tune/real_runs.hpp"
#include "runtimes/list.hpp"
#include "traces/error.hpp"
#include "traces/record/signal_relay.hpp"

namespace gcsim {
namespace {

void check_goal(const Goal& goal, const std::string& obstacle) {
  if (!goal.is_about_pauses() && !goal.gc_share) return;
  throw Error(
      "{}. Plain runs tell neither pauses nor the GC share, so no goal about those can be met",
      obstacle);
}

std::optional<Sketch> sketch_of(Runner& runner) {
  for (const RealRuntime* runtime : real_runtimes()) {
    const std::string variable = runtime->variable_for_statistics();
    if (variable.empty()) continue;
    const FilePart errors = runner.errors_with(variable);
    std::optional<Reading> reading;
    try {
      reading = recognise_file(errors.path);
    } catch (const Error&) {
      continue;  // what the program itself wrote there is no one's statistics
    }
    if (!reading) continue;
    if (reading->blocks.empty()) reading->blocks = {reading->details};
    if (std::optional<Sketch> it = runtime->sketch(reading->blocks)) return it;
  }
  return {};
}

// `guess` is also given the first run.
Answer search_by(Runner& runner, const Goal& goal, const Model& model, const Usage& usage,
                 const std::function<Result(const Scenario&, const Result&)>& guess,
                 const std::string& why) {
  runner.run_unwatched();
  const Usages usages{{&model, usage}};
  RealRuns runs(runner, usages);
  const Result first = *runs.evaluate({}).result;
  const Guesswork guesswork(model, usage, [&](const Scenario& it) { return guess(it, first); });
  Search search(guesswork, goal, &first);
  Warnings interruption;
  try {
    spend_runs(search.forecast(), goal, runs);
  } catch (const StopRequested&) {
    interruption = {warning::search_interrupted(record::stop_request())};
  }
  Answer answer = conclude_tuning(search, goal);
  add_new(answer.warnings, interruption);
  answer.rest_on_plain_runs(why);
  answer.left_out = runner.left_out();
  add_new(answer.warnings, runner.warnings());
  return answer;
}

}  // namespace

Answer tune_by_statistics(Runner& runner, const Goal& goal, const std::string& obstacle,
                          Bytes recorded) {
  constexpr double clearly = 1.25;
  const std::optional<Sketch> sketch = sketch_of(runner);
  if (!sketch || sketch->totals.counts.allocated_bytes <= clearly * recorded.real())
    throw Error("{}", obstacle);
  check_goal(goal, obstacle);
  runner.announce(obstacle + ". Going on by plain runs", 0);
  const auto guess = [&](const Scenario& scenario, Result run) {
    run.counts = sketch->totals.counts;
    run.tree.processes = sketch->totals.tree.processes;
    return scenario.model->runtime().guess(run, scenario.pinned);
  };
  return search_by(runner, goal, *sketch->model, sketch->usage, guess,
                   "The command could not be recorded, so this rests on plain runs, with no "
                   "simulator behind them.");
}

Answer tune_by_prior(Runner& runner, const Goal& goal, const std::filesystem::path& trace,
                     PredictionOptions options) {
  check_goal(goal, "--prior has the command run without gcsim's library");
  options.is_for_search = true;
  std::deque<Subject> subjects;
  const Model& model =
      subjects.emplace_back(trace, options, std::vector<Result>{}, nullptr, false).trace().model();
  if (model.runtime().real() == nullptr ||
      model.runtime().real()->variable_for_statistics().empty())
    throw Error("{}: it is of {}, whose programs cannot be tuned by plain runs", trace.string(),
                model.name);
  const Simulation simulation(subjects);
  Usage usage = simulation.usages().at(&model);
  usage.held.clear();  // a plain run cannot stand in for a line of source
  // Another build has its own speed and size, and its collector has the same work.
  const Result before = simulation.estimate({&model});
  const auto guess = [&](const Scenario& scenario, const Result& run) {
    Result it = simulation.estimate(scenario);
    const double whole = *run.time.total_seconds;
    it.time.total_seconds = whole + (*it.time.total_seconds - *before.time.total_seconds) *
                                        std::min(1.0, whole / *before.time.total_seconds);
    it.bytes_if_peaks_meet = 0;
    scale_figures({&it.memory.peak_resident_bytes, &it.memory.steady_resident_bytes},
                  run.command_bytes() / before.command_bytes());
    return it;
  };
  return search_by(runner, goal, model, usage, guess,
                   "This rests on plain runs, which the trace of --prior helped to choose.");
}

}  // namespace gcsim

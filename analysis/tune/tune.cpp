#include "analysis/tune/tune.hpp"

#include "analysis/advice/choice.hpp"
#include "analysis/advice/grounds.hpp"
#include "analysis/advice/simulation.hpp"
#include "analysis/advice/tuning.hpp"
#include "analysis/sites/sites.hpp"
#include "analysis/sweep/sweep.hpp"
#include "analysis/temporary_directory.hpp"
#include "analysis/tune/plain_tuning.hpp"
#include "analysis/tune/real_runs.hpp"
#include "traces/error.hpp"
#include "traces/output_file.hpp"
#include "traces/record/signal_relay.hpp"

namespace gcsim {
namespace {

// What the simulation takes before the search can start, in plain runs.
constexpr double simulation_runs = 3;

// Asks for a little more of every setting, and sees which of them the program overrules.
std::set<std::string> find_held(Runner& runner, const Model& model, Usage usage,
                                std::span<const Axis> axes) {
  const auto step = [&](const std::string& name) -> std::uint64_t {
    return find_setting(model.settings, name).unit == Unit::words ? 4096 : 1;
  };
  Settings asked;
  for (const Axis& axis : axes) asked[axis.name] = usage.current().at(axis.name) + step(axis.name);
  std::set<std::string> held = std::exchange(usage.held, {});
  const std::optional<Result> run = runner.probe(model.runtime().lines_for({&model, asked}, usage),
                                                 "a test of what the program sets itself");
  if (!run) return held;
  for (const auto& [name, value] : asked) {
    const auto real = run->settings.find(name);
    const bool obeyed =
        real != run->settings.end() && real->second >= value && real->second < value + step(name);
    if (obeyed) held.erase(name);
    if (!obeyed) held.insert(name);
  }
  // It may still have stepped aside, and then holds nothing.
  if (run->set_by_program.empty() &&
      std::ranges::none_of(asked, [&](const auto& it) { return held.contains(it.first); }))
    held.clear();
  return held;
}

std::vector<Site> top_sites(Subject& subject) {
  constexpr std::size_t count = 3;
  std::vector<Site> sites = find_sites(subject.workload(), subject.predictor(false),
                                       subject.current(), {.simulated = count})
                                .sites;
  std::erase_if(sites, [](const Site& it) { return it.gain_seconds == 0; });
  sites.resize(std::min(sites.size(), count));
  return sites;
}

Answer tune_by_runs(Runner& runner, const std::filesystem::path& trace, const Goal& goal,
                    const PredictionOptions& options, std::vector<Result>& baseline,
                    const Decided& decided) {
  baseline = {runner.measure_current()};
  // Only the trace tells what the named processes started from the rest of the command.
  if (const std::string cause = work_elsewhere(baseline.front());
      !cause.empty() && !runner.names_processes())
    throw Error("{}", warning::work_elsewhere(cause).text);
  runner.announce("searching by simulation", simulation_runs);
  std::deque<Subject> subjects = subject_to_search(trace, options, baseline.front());
  const Simulation simulation(subjects);
  Search search(simulation, goal, &baseline.front());
  check_peak_is_known(subjects.front(), goal);
  check_pauses_are_known(search.forecast().current(), goal);
  const Model& own = search.own_model();
  if (const Usage& usage = search.usages().at(&own);
      !usage.held.empty() || !usage.set_by_program.empty())
    search.set_held(find_held(runner, own, usage, search.axes(own)));
  const Candidates& candidates = search.forecast().candidates();
  RealRuns runs(runner, search.usages(), [&](const Proposal& it) {
    return candidates.contains(it) ? goal.container_limit(candidates.at(it).predicted) : Bytes{};
  });
  if (goal.is_about_pauses() && own.runtime().alternatives(own).size() > 1)
    search.try_rivals(runs,
                      {most_live_data(subjects), subjects.front().predictor().scale().other_bytes});
  spend_runs(search.forecast(), goal, runs, [&] { search.climb(); });
  Answer answer = conclude_tuning(search, goal);
  if (answer.container()) answer.results.live_bytes = most_live_data(subjects).real();
  answer.left_out = runner.left_out();
  add_new(answer.warnings, runner.warnings());
  decided(answer);
  if (has_model(subjects.front().trace(), baseline.front()))
    answer.sites = top_sites(subjects.front());
  return answer;
}

Answer sweep_alone(const std::filesystem::path& trace, const Goal& goal,
                   const PredictionOptions& options, const std::vector<Result>& baseline) {
  check_holds_most_work({&trace, 1});
  SweepPlan request{.traces = {trace},
                    .baselines = {},
                    .models = {},
                    .match = {},
                    .set = {},
                    .vary = {},
                    .goal = goal,
                    .options = options,
                    .partial = true};
  if (!baseline.empty()) request.baselines = {baseline};
  Sweep sweep(request, {});
  Answer answer(std::vector<std::string>{"the recording"}, sweep.conclude(sweep.evaluate()));
  answer.warnings.push_back(warning::tuning_interrupted(record::stop_request()));
  return answer;
}

// A copy, so that what a search saves beside its trace goes with the temporary folder.
void keep(const std::filesystem::path& trace, const std::filesystem::path& path) {
  OutputFile copy(path);
  copy.copy({trace});
  copy.commit();
}

// Empty if the trace holds enough of the command's work.
std::string what_is_missing(const TraceFile& trace) {
  if (const Warning* it = warning::too_many_forks.in(trace.summary().ending.warnings))
    return it->text;
  const std::string cause = work_elsewhere({&trace.path(), 1});
  return cause.empty() ? "" : warning::work_elsewhere(cause).text;
}

}  // namespace

Answer tune(const Job& job, const Goal& goal, const PredictionOptions& options,
            const Reporter& report, const Decided& decided) {
  const TemporaryDirectory folder;
  Runner runner(job, report);
  if (!job.prior.empty()) return tune_by_prior(runner, goal, job.prior, options);
  const std::filesystem::path trace = folder / "trace.bin";
  std::string obstacle = runner.record(trace);
  Bytes recorded;
  if (obstacle.empty()) {
    if (!job.trace.empty()) keep(trace, job.trace);
    recorded = TraceFile(trace).summary().allocated();
    obstacle = what_is_missing(TraceFile(trace));
  }
  if (!obstacle.empty()) {
    // Plain runs can tell neither processes apart, nor how much work a stretch of time held.
    if (runner.names_processes() || job.target.window || runner.is_open_ended())
      throw Error("{}", obstacle);
    return tune_by_statistics(runner, goal, obstacle, recorded);
  }
  std::vector<Result> baseline;
  try {
    return tune_by_runs(runner, trace, goal, options, baseline, decided);
  } catch (const StopRequested&) {
    report(
        "the command will not run again. Simulating what was recorded; a second signal ends that "
        "too");
    return sweep_alone(trace, goal, options, baseline);
  }
}

}  // namespace gcsim

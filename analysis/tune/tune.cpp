#include "analysis/tune/tune.hpp"

#include "analysis/advice/grounds.hpp"
#include "analysis/advice/tuning.hpp"
#include "analysis/results/scope.hpp"
#include "analysis/sites/sites.hpp"
#include "analysis/sweep/sweep.hpp"
#include "analysis/temporary_directory.hpp"
#include "traces/error.hpp"
#include "traces/record/signal_relay.hpp"

namespace gcsim {
namespace {

// What the simulation takes before the search can start, in plain runs.
constexpr double simulation_runs = 4;

std::vector<std::string> executables_of(std::span<const std::filesystem::path> traces) {
  std::vector<Result> parts(traces.size());
  for (std::size_t i = 0; i < traces.size(); ++i)
    parts[i].command = TraceFile(traces[i]).header().command;
  return processes_of(parts);
}

// Each is of the line as it would be pasted.
class RealRuns final : public Evaluator {
 public:
  explicit RealRuns(Runner& runner) : runner_(runner) {}

  void take_lines_from(const Forecast& forecast) { forecast_ = &forecast; }
  // In turns it is odd, or zero. A tuning then asks only for lines, each of which takes a pair.
  [[nodiscard]] std::size_t left() const override {
    return runner_.takes_turns() ? std::max<std::size_t>(runner_.left() / 2 * 2, 1) - 1
                                 : runner_.left();
  }

  Evaluation evaluate(const Proposal& proposal) override {
    if (proposal.model == nullptr) return {runner_.measure_current()};
    const Model& model = *proposal.model;
    Settings named = proposal.changes;
    std::erase_if(named, [&](const auto& it) {
      return find_setting(model.settings, it.first).is_circumstance;
    });
    std::string label = format_settings(model.settings, named);
    if (!forecast_->usage(model).same_model) label = fmt::format("{} {}", model.name, label);
    Evaluation run = runner_.attempt(forecast_->lines_for(proposal), label);
    if (run.result) check_effect({&model, proposal.changes}, *run.result);
    return run;
  }

 private:
  Runner& runner_;
  const Forecast* forecast_ = nullptr;
};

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
  std::vector<Site> sites =
      find_sites(subject.predictor(false), subject.exact().current(), {.simulated = count}).sites;
  std::erase_if(sites, [](const Site& it) { return it.gain_seconds == 0; });
  sites.resize(std::min(sites.size(), count));
  return sites;
}

Answer tune_by_runs(Runner& runner, std::span<const std::filesystem::path> traces, const Goal& goal,
                    const PredictionOptions& options, std::vector<Result>& baseline) {
  const auto refuse_if = [](const std::string& cause) {
    if (!cause.empty()) throw Error("{}", warning::work_elsewhere(cause).text);
  };
  refuse_if(work_elsewhere(traces));
  baseline = {runner.measure_current()};
  refuse_if(work_elsewhere(baseline.front(), executables_of(traces)));
  runner.announce("searching by simulation", simulation_runs);
  std::deque<Subject> subjects = subjects_to_search(traces, options, baseline.front());
  RealRuns runs(runner);
  Forecast forecast(subjects, baseline.front(), runs);
  runs.take_lines_from(forecast);
  for (Subject& subject : subjects) check_peak_is_known(subject, goal);
  Search search(forecast, goal);
  const Model& own = *forecast.models().front();
  if (const Usage& usage = forecast.usage(own);
      !usage.held.empty() || !usage.set_by_program.empty())
    forecast.set_held(find_held(runner, own, usage, search.axes(own)));
  Answer answer = choose_by_runs(runs, forecast, search, goal);
  answer.processes = executables_of(traces);
  if (forecast.current() && subjects.size() == 1) answer.sites = top_sites(subjects.front());
  answer.left_out = runner.left_out();
  add_new(answer.warnings, runner.warnings());
  return answer;
}

Answer sweep_alone(std::span<const std::filesystem::path> traces, const Goal& goal,
                   const PredictionOptions& options, const std::vector<Result>& baseline) {
  check_holds_most_work(traces);
  SweepPlan request{.traces = {traces.begin(), traces.end()},
                    .baselines = {},
                    .models = {},
                    .match = {},
                    .set = {},
                    .vary = {},
                    .goal = goal,
                    .options = options,
                    .partial = true};
  if (traces.size() == 1 && !baseline.empty()) request.baselines = {baseline};
  Sweep sweep(request, {});
  Answer answer(std::vector<std::string>(traces.size(), "the recording"),
                sweep.conclude(sweep.evaluate()));
  answer.warnings.push_back(warning::tuning_interrupted(record::stop_request()));
  return answer;
}

}  // namespace

Answer tune(const Job& job, const Goal& goal, const PredictionOptions& options,
            const Reporter& report) {
  const TemporaryDirectory folder;
  Runner runner(job, report);
  const std::vector<std::filesystem::path> traces = runner.record(folder / "trace.bin");
  std::vector<Result> baseline;
  try {
    return tune_by_runs(runner, traces, goal, options, baseline);
  } catch (const StopRequested&) {
    report(
        "the command will not run again. Simulating what was recorded; a second signal ends that "
        "too");
    return sweep_alone(traces, goal, options, baseline);
  }
}

}  // namespace gcsim

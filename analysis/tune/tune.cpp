#include "analysis/tune/tune.hpp"

#include <fstream>

#include "analysis/advice/choice.hpp"
#include "analysis/advice/grounds.hpp"
#include "analysis/advice/tuning.hpp"
#include "analysis/results/scope.hpp"
#include "analysis/sites/sites.hpp"
#include "analysis/sweep/sweep.hpp"
#include "analysis/temporary_directory.hpp"
#include "traces/error.hpp"
#include "traces/output_file.hpp"
#include "traces/record/recording.hpp"
#include "traces/record/signal_relay.hpp"

namespace gcsim {
namespace {

// What the simulation takes before the search can start, in plain runs.
constexpr double simulation_runs = 3;

std::vector<std::string> executables_of(std::span<const std::filesystem::path> traces) {
  std::vector<Result> parts(traces.size());
  for (std::size_t i = 0; i < traces.size(); ++i)
    parts[i].command = TraceFile(traces[i]).header().command;
  return processes_of(parts);
}

// Each is of the line as it would be pasted.
class RealRuns final : public Evaluator {
 public:
  RealRuns(Runner& runner, const Usages& usages) : runner_(runner), usages_(usages) {}

  // In turns, each takes a pair.
  [[nodiscard]] std::size_t left() const override {
    return runner_.left() / (runner_.takes_turns() ? 2 : 1);
  }

  Evaluation evaluate(const Proposal& proposal) override {
    if (proposal.is_current()) return {runner_.measure_current()};
    const Model& model = *proposal.model;
    Settings named = proposal.changes;
    std::erase_if(named, [&](const auto& it) {
      return find_setting(model.settings, it.first).is_circumstance;
    });
    std::string label = format_settings(model.settings, named);
    if (!usages_.at(&model).same_model) label = fmt::format("{} {}", model.name, label);
    Evaluation run = runner_.attempt(
        model.runtime().lines_for({&model, proposal.changes}, usages_.at(&model)), label);
    if (run.result) check_effect({&model, proposal.changes}, *run.result);
    return run;
  }

 private:
  Runner& runner_;
  const Usages& usages_;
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
                    const PredictionOptions& options, std::vector<Result>& baseline,
                    const Decided& decided) {
  const auto refuse_if = [](const std::string& cause) {
    if (!cause.empty()) throw Error("{}", warning::work_elsewhere(cause).text);
  };
  refuse_if(work_elsewhere(traces));
  baseline = {runner.measure_current()};
  refuse_if(work_elsewhere(baseline.front(), executables_of(traces)));
  runner.announce("searching by simulation", simulation_runs);
  std::deque<Subject> subjects = subjects_to_search(traces, options, baseline.front());
  Search search(subjects, goal, &baseline.front());
  for (Subject& subject : subjects) check_peak_is_known(subject, goal);
  const Model& own = search.own_model();
  if (const Usage& usage = search.usages().at(&own);
      !usage.held.empty() || !usage.set_by_program.empty())
    search.set_held(find_held(runner, own, usage, search.axes(own)));
  RealRuns runs(runner, search.usages());
  spend_runs(search.forecast(), goal, runs, [&] { search.climb(); });
  Answer answer = conclude_tuning(search, goal);
  answer.processes = executables_of(traces);
  answer.left_out = runner.left_out();
  add_new(answer.warnings, runner.warnings());
  decided(answer);
  if (has_model(subjects.front().trace(), baseline.front()) && subjects.size() == 1)
    answer.sites = top_sites(subjects.front());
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

// Copies, so that what a search saves beside its traces goes with the temporary folder.
void keep(std::span<const std::filesystem::path> traces, const std::filesystem::path& path) {
  for (std::size_t i = 0; i < traces.size(); ++i) {
    OutputFile copy(record::trace_path(path, i));
    std::ifstream original(traces[i], std::ios::binary);
    std::string block(1 << 20, 0);
    while (original.read(block.data(), std::ssize(block)).gcount() > 0)
      copy.write(std::string_view(block).substr(0, original.gcount()));
    copy.commit();
  }
}

}  // namespace

Answer tune(const Job& job, const Goal& goal, const PredictionOptions& options,
            const Reporter& report, const Decided& decided) {
  const TemporaryDirectory folder;
  Runner runner(job, report);
  const std::vector<std::filesystem::path> traces = runner.record(folder / "trace.bin");
  if (!job.trace.empty()) keep(traces, job.trace);
  std::vector<Result> baseline;
  try {
    return tune_by_runs(runner, traces, goal, options, baseline, decided);
  } catch (const StopRequested&) {
    report(
        "the command will not run again. Simulating what was recorded; a second signal ends that "
        "too");
    return sweep_alone(traces, goal, options, baseline);
  }
}

}  // namespace gcsim

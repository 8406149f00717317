#include "analysis/tune/tune.hpp"

#include "analysis/report/scope.hpp"
#include "analysis/sweep/grounds.hpp"
#include "analysis/temporary_directory.hpp"
#include "analysis/tune/choice.hpp"
#include "analysis/tune/search.hpp"
#include "traces/record/signal_relay.hpp"

namespace gcsim {
namespace {

// What the simulation takes before the search can start, in plain runs.
constexpr double simulation_runs = 4;

void warn_of_growth(Answer& answer) {
  if (warning::heap_still_grows.in(answer.warnings) != nullptr) return;
  const Result& current = answer.measured.front();
  if ((answer.verification ? answer.verification->best : current).still_grows()) {
    answer.warnings.push_back(warning::heap_still_grows());
  } else if (current.still_grows()) {
    answer.warnings.push_back(warning::current_heap_grows());
  }
}

// The current settings may be of a collector that has no model. Their runs then correct nothing,
// and the gain is the plain difference of two measurements.
class Tuning {
 public:
  Tuning(Runner& runner, Forecast& forecast, const Goal& goal, Result first_run)
      : runner_(runner), forecast_(forecast), goal_(goal), usage_(forecast.usage(model_)) {
    add_current(std::move(first_run));
  }

  // Spends half the runs on candidates, and the rest on the best of them and the current settings.
  void spend_runs() {
    Search search(forecast_, goal_);
    if (!usage_.held.empty() || !usage_.set_by_program.empty()) find_held(search.axes(model_));
    const std::size_t kept = std::max<std::size_t>(runner_.left() / 2, 1);
    for (search.climb(); runner_.left() > kept; search.climb()) {
      const std::optional<Proposal> next =
          worth_a_run(forecast_, goal_, runner_.left() == kept + 1);
      if (!next) break;
      run(*next);
    }
    // It ends on the best, so that the last run is of the line that is printed.
    while (runner_.left() > 0) {
      const std::optional<Proposal> best = best_run();
      if (!best || is_current(*best)) {
        const std::optional<Proposal> other = worth_a_run(forecast_, goal_, true);
        if (!other || (best && runner_.left() < 2)) return;
        run(*other);
      } else if (runner_.left() % 2 == 1) {
        run(*(finalist_ = best));
      } else if (const auto reserve = reserve_for(*best, forecast_.candidates(), goal_);
                 reserve && !current_fits()) {
        run(*reserve);
      } else {
        add_current(runner_.measure_current());
      }
    }
  }

  [[nodiscard]] Answer answer() const {
    const std::optional<Proposal> best = best_run();
    const bool keep = current_fits() && !(best && stands_out(*best));
    SweepResults results = results_around(keep ? std::nullopt : best, keep);
    std::optional<Advice> advice;
    if (results.best) {
      advice.emplace().keep_current = keep;
      advice->drivers = drivers_of(results.current.whole(), results.wholes[*results.best]);
    }
    if (best && !keep) {
      advice->lines = lines_for(*best);
      advice->gain = gain_of(*best);
    }
    Answer answer(std::move(results), std::move(advice));
    answer.measured.push_back(combine_runs(current_runs_));
    for (const auto& [proposal, it] : forecast_.candidates()) {
      if (!it.runs.empty() && !is_current(proposal))
        answer.measured.push_back(combine_runs(it.runs));
    }
    if (answer.advice) answer.add({current_runs_, keep ? current_runs_ : at(*best).runs, goal_});
    warn_of_growth(answer);
    return answer;
  }

 private:
  [[nodiscard]] const Candidate& at(const Proposal& proposal) const {
    return forecast_.candidates().at(proposal);
  }
  // One lucky run does not unseat a setting that has been run against the current ones.
  [[nodiscard]] std::optional<Proposal> best_run() const {
    std::optional<Proposal> best = choose(forecast_.candidates(), goal_, Proof::measured);
    if (!best || !finalist_ || goal_.least_memory || is_current(*best)) return best;
    const Result& held = at(*finalist_).predicted;
    const Result& rival = at(*best).predicted;
    const bool stays = !at(*finalist_).failed && goal_.allows(held) &&
                       *held.time.total_seconds - *rival.time.total_seconds <
                           forecast_.correction().change_error(held, rival);
    return stays ? finalist_ : best;
  }
  [[nodiscard]] bool is_current(const Proposal& proposal) const {
    return proposal == forecast_.current();
  }
  [[nodiscard]] Result current() const {
    return is_modelled_ ? at({&model_}).predicted : combine_runs(current_runs_);
  }

  [[nodiscard]] bool current_fits() const {
    return std::ranges::all_of(current_runs_, [&](const Result& it) { return goal_.allows(it); }) &&
           (!current().window || goal_.allows(current()));
  }

  [[nodiscard]] PasteLines lines_for(const Proposal& proposal) const {
    const Model& model = *proposal.model;
    return model.runtime().lines_for({&model, proposal.changes},
                                     &model == &model_ ? usage_ : forecast_.usage(model));
  }

  void add_current(Result run) {
    if (is_modelled_) forecast_.observe({&model_}, run);
    current_runs_.push_back(std::move(run));
  }

  void run(const Proposal& proposal) {
    const auto& [model, changes] = proposal;
    Settings named = changes;
    std::erase_if(named, [&](const auto& it) {
      return find_setting(proposal.model->settings, it.first).is_circumstance;
    });
    std::string label = format_settings(model->settings, named);
    if (at(proposal).switches) label = fmt::format("{} {}", model->name, label);
    auto [result, control] = runner_.attempt(lines_for(proposal), label);
    if (control) add_current(std::move(*control));
    if (result) check_effect({model, changes}, *result);
    forecast_.observe(proposal, std::move(result));
  }

  // Asks for a little more of every setting, and sees which of them the program overrules.
  void find_held(std::span<const Axis> axes) {
    const auto step = [&](const std::string& name) -> std::uint64_t {
      return find_setting(model_.settings, name).unit == Unit::words ? 4096 : 1;
    };
    Settings asked;
    for (const Axis& axis : axes)
      asked[axis.name] = usage_.current().at(axis.name) + step(axis.name);
    const std::set<std::string> assumed = std::exchange(usage_.held, {});
    const std::optional<Result> run =
        runner_.probe(lines_for({&model_, asked}), "a test of what the program sets itself");
    usage_.held = assumed;
    if (!run) return;
    for (const auto& [name, value] : asked) {
      const auto real = run->settings.find(name);
      const bool obeyed =
          real != run->settings.end() && real->second >= value && real->second < value + step(name);
      if (obeyed) usage_.held.erase(name);
      if (!obeyed) usage_.held.insert(name);
    }
    // It may still have stepped aside, and then holds nothing.
    if (run->set_by_program.empty() &&
        std::ranges::none_of(asked, [&](const auto& it) { return usage_.held.contains(it.first); }))
      usage_.held.clear();
  }

  [[nodiscard]] Gain measured_gain(const Proposal& proposal) const {
    return Verification(current_runs_, at(proposal).runs, goal_).gain();
  }

  [[nodiscard]] Gain gain_of(const Proposal& proposal) const {
    if (!is_modelled_) return measured_gain(proposal);
    const Result& before = at({&model_}).predicted;
    const Result& after = at(proposal).predicted;
    const Gain measured = measured_gain(proposal);
    const double unmodelled = 1 - *before.time.total_seconds / before.command_seconds();
    const Gain fitted{before.command_seconds() - after.command_seconds(),
                      std::hypot(forecast_.correction().change_error(before, after),
                                 unmodelled * measured.error)};
    return fitted.reaching(measured);
  }

  [[nodiscard]] bool stands_out(const Proposal& proposal) const {
    if (is_current(proposal)) return false;
    if (goal_.least_memory)
      return limit_kinds().front().top(at(proposal).predicted) < current().command_bytes();
    return gain_of(proposal).worth_tuning() && measured_gain(proposal).seconds > 0;
  }

  // A setting that was not run, and that is ahead of the answer by less than can be told.
  [[nodiscard]] bool lost_a_tie(const Candidate& it, const Result& answer) const {
    return it.runs.empty() && beats(it.predicted, answer) &&
           *answer.time.total_seconds - *it.predicted.time.total_seconds <
               forecast_.correction().change_error(answer, it.predicted);
  }

  [[nodiscard]] SweepResults results_around(const std::optional<Proposal>& best, bool keep) const {
    SweepResults results{{}, {}, {}, {{current()}}, goal_, {}, {}};
    const std::optional<Proposal> near =
        best || keep ? std::nullopt : nearest(forecast_.candidates(), goal_, Proof::measured);
    const auto add = [&](const Proposal& proposal, const Result& result) {
      results.grid.push_back({proposal.model, proposal.changes});
      results.wholes.push_back(result);
      return results.wholes.size() - 1;
    };
    for (const auto& [proposal, it] : forecast_.candidates()) {
      if (proposal == best) {
        results.best = add(proposal, forecast_.with_exact_counts(proposal));
      } else if (proposal == near) {
        results.nearest = add(proposal, it.predicted);
      } else if (keep && is_current(proposal)) {
        results.best = add(proposal, it.predicted);
      } else if (!it.failed && !(best && lost_a_tie(it, at(*best).predicted))) {
        add(proposal, it.predicted);
      }
    }
    if (keep && !is_modelled_) results.best = add({&model_}, current());
    return results;
  }

  Runner& runner_;
  Forecast& forecast_;
  Goal goal_;
  const Model& model_ = *forecast_.models().front();
  Usage usage_;
  bool is_modelled_ = forecast_.current().has_value();
  std::vector<Result> current_runs_;
  std::optional<Proposal> finalist_;
};

std::vector<std::string> executables_of(std::span<const std::filesystem::path> traces) {
  std::vector<Result> parts(traces.size());
  for (std::size_t i = 0; i < traces.size(); ++i)
    parts[i].command = TraceFile(traces[i]).header().command;
  return processes_of(parts);
}

Answer tune_by_runs(Runner& runner, std::span<const std::filesystem::path> traces, const Goal& goal,
                    const PredictionOptions& options, std::vector<Result>& baseline) {
  const auto refuse_if = [](const std::string& cause) {
    if (!cause.empty()) throw Error("most of the work was not recorded. {}", cause);
  };
  refuse_if(work_elsewhere(traces));
  baseline = {runner.measure_current()};
  refuse_if(work_elsewhere(baseline.front(), executables_of(traces)));
  runner.announce("searching by simulation", simulation_runs);
  Forecast forecast(traces, options, baseline.front());
  forecast.check_grounds_for(goal);
  Tuning tuning(runner, forecast, goal, baseline.front());
  tuning.spend_runs();
  Answer answer = tuning.answer();
  answer.processes = executables_of(traces);
  answer.sites = forecast.top_sites();
  answer.left_out = runner.left_out();
  std::ranges::move(runner.warnings(), std::back_inserter(answer.warnings));
  return answer;
}

Answer sweep_alone(std::span<const std::filesystem::path> traces, const Goal& goal,
                   const PredictionOptions& options, const std::vector<Result>& baseline) {
  check_holds_most_work(traces);
  SweepRequest request{.traces = {traces.begin(), traces.end()},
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

#include "analysis/tune/tune.hpp"

#include "analysis/temporary_directory.hpp"
#include "analysis/tune/choice.hpp"
#include "analysis/tune/search.hpp"
#include "runtimes/list.hpp"

namespace gcsim {
namespace {

// What the simulation takes before the search can start, in plain runs.
constexpr double simulation_runs = 4;

// The current settings may be of a collector that has no model. Their runs then correct nothing,
// and the gain is the plain difference of two measurements.
class Tuning {
 public:
  Tuning(Runner& runner, Forecast& forecast, const Goal& goal, Result first_run)
      : runner_(runner),
        forecast_(forecast),
        goal_(goal),
        usage_(forecast.usage()),
        is_modelled_(model_of_measured(first_run.model) == &forecast.model()) {
    add_current(std::move(first_run));
  }

  // Spends half the runs on candidates, and the rest on the best of them and the current settings.
  void spend_runs() {
    Search search(forecast_, goal_);
    if (!usage_.held.empty() || !usage_.set_by_program.empty()) find_held(search.axes());
    const std::size_t kept = std::max<std::size_t>(runner_.left() / 2, 1);
    for (search.climb(); runner_.left() > kept; search.climb()) {
      const std::optional<Settings> next =
          worth_a_run(forecast_, goal_, runner_.left() == kept + 1);
      if (!next) break;
      run(*next);
    }
    // It ends on the best, so that the last run is of the line that is printed.
    while (runner_.left() > 0) {
      const std::optional<Settings> best = best_run();
      if (!best || is_current(*best)) {
        const std::optional<Settings> other = worth_a_run(forecast_, goal_, true);
        if (!other || runner_.left() < 2) return;
        run(*other);
      } else if (runner_.left() % 2 == 0) {
        add_current(*runner_.measure({}, "the current settings"));
      } else {
        run(*(finalist_ = best));
      }
    }
  }

  [[nodiscard]] Answer answer() const {
    const std::optional<Settings> best = best_run();
    const bool current_fits =
        std::ranges::all_of(current_runs_, [&](const Result& it) { return goal_.allows(it); });
    const bool keep = current_fits && !(best && stands_out(*best));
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
    for (const auto& [changes, it] : forecast_.candidates()) {
      if (!it.runs.empty() && !is_current(changes))
        answer.measured.push_back(combine_runs(it.runs));
    }
    if (answer.advice) answer.add({current_runs_, keep ? current_runs_ : at(*best).runs, goal_});
    return answer;
  }

 private:
  [[nodiscard]] const Candidate& at(const Settings& changes) const {
    return forecast_.candidates().at(changes);
  }
  // One lucky run does not unseat a setting that has been run against the current ones.
  [[nodiscard]] std::optional<Settings> best_run() const {
    std::optional<Settings> best = choose(forecast_.candidates(), goal_, Proof::measured);
    if (!best || !finalist_ || goal_.least_memory || is_current(*best)) return best;
    const Result& held = at(*finalist_).predicted;
    const Result& rival = at(*best).predicted;
    const bool stays = !at(*finalist_).failed && goal_.allows(held) &&
                       *held.time.total_seconds - *rival.time.total_seconds <
                           forecast_.correction().change_error(held, rival);
    return stays ? finalist_ : best;
  }
  [[nodiscard]] bool is_current(const Settings& changes) const {
    return is_modelled_ && changes.empty();
  }
  [[nodiscard]] Result current() const {
    return is_modelled_ ? at({}).predicted : combine_runs(current_runs_);
  }

  [[nodiscard]] PasteLines lines_for(const Settings& changes) const {
    return forecast_.model().runtime().lines_for({&forecast_.model(), changes}, usage_);
  }

  void add_current(Result run) {
    if (is_modelled_) forecast_.observe({}, run);
    current_runs_.push_back(std::move(run));
  }

  void run(const Settings& changes) {
    const Model& model = forecast_.model();
    std::optional<Result> result = runner_.measure(
        lines_for(changes),
        changes.empty() ? std::string(model.name) : format_settings(model.settings, changes));
    if (result) check_effect({&model, changes}, *result);
    forecast_.observe(changes, std::move(result));
  }

  // Asks for a little more of every setting, and sees which of them the program overrules.
  void find_held(std::span<const Axis> axes) {
    const auto step = [&](const std::string& name) -> std::uint64_t {
      return find_setting(forecast_.model().settings, name).unit == Unit::words ? 4096 : 1;
    };
    Settings asked;
    for (const Axis& axis : axes)
      asked[axis.name] = usage_.current().at(axis.name) + step(axis.name);
    const std::set<std::string> assumed = std::exchange(usage_.held, {});
    const std::optional<Result> run =
        runner_.measure(lines_for(asked), "a test of what the program sets itself");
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

  [[nodiscard]] Gain gain_of(const Settings& changes) const {
    if (!is_modelled_) return Verification(current_runs_, at(changes).runs, goal_).gain();
    const Result& before = at({}).predicted;
    const Result& after = at(changes).predicted;
    return {*before.time.total_seconds - *after.time.total_seconds,
            forecast_.correction().change_error(before, after)};
  }

  [[nodiscard]] bool stands_out(const Settings& changes) const {
    if (is_current(changes)) return false;
    if (goal_.least_memory)
      return at(changes).predicted.memory.peak_resident_bytes_high <
             current().memory.peak_resident_bytes;
    return gain_of(changes).worth_tuning();
  }

  // A setting that was not run, and that is ahead of the answer by less than can be told.
  [[nodiscard]] bool lost_a_tie(const Candidate& it, const Result& answer) const {
    return it.runs.empty() && beats(it.predicted, answer) &&
           *answer.time.total_seconds - *it.predicted.time.total_seconds <
               forecast_.correction().change_error(answer, it.predicted);
  }

  [[nodiscard]] SweepResults results_around(const std::optional<Settings>& best, bool keep) const {
    SweepResults results{{}, {}, {}, {{current()}}, goal_, {}, {}};
    const std::optional<Settings> near =
        best || keep ? std::nullopt : nearest(forecast_.candidates(), goal_, Proof::measured);
    const auto add = [&](const Settings& changes, const Result& result) {
      results.grid.push_back({&forecast_.model(), changes});
      results.wholes.push_back(result);
      return results.wholes.size() - 1;
    };
    for (const auto& [changes, it] : forecast_.candidates()) {
      if (changes == best) {
        results.best = add(changes, forecast_.with_exact_counts(changes));
      } else if (changes == near) {
        results.nearest = add(changes, it.predicted);
      } else if (keep && is_current(changes)) {
        results.best = add(changes, it.predicted);
      } else if (!it.failed && !(best && lost_a_tie(it, at(*best).predicted))) {
        add(changes, it.predicted);
      }
    }
    if (keep && !is_modelled_) results.best = add({}, current());
    return results;
  }

  Runner& runner_;
  Forecast& forecast_;
  Goal goal_;
  Usage usage_;
  bool is_modelled_;
  std::vector<Result> current_runs_;
  std::optional<Settings> finalist_;
};

}  // namespace

Answer tune(const Job& job, const Goal& goal, const PredictionOptions& options,
            const Reporter& report) {
  const TemporaryDirectory folder;
  Runner runner(job, report);
  const std::vector<std::filesystem::path> traces = runner.record(folder / "trace.bin");
  Result first = *runner.measure({}, "the current settings");
  runner.announce("searching by simulation", simulation_runs);
  Forecast forecast(
      traces, options,
      model_of_measured(first.model) == nullptr ? std::nullopt : std::optional(first));
  Tuning tuning(runner, forecast, goal, std::move(first));
  tuning.spend_runs();
  return tuning.answer();
}

}  // namespace gcsim

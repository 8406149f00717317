#include "analysis/advice/tuning.hpp"

#include "analysis/advice/choice.hpp"

namespace gcsim {
namespace {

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
  Tuning(Evaluator& runs, Forecast& forecast, const Goal& goal)
      : runs_(runs), forecast_(forecast), goal_(goal) {
    add_current(forecast.first_run());
  }

  // Spends half the runs on candidates, and the rest on the best of them and the current settings.
  void spend_runs(Search& search) {
    const std::size_t kept = std::max<std::size_t>(runs_.left() / 2, 1);
    for (search.climb(); runs_.left() > kept; search.climb()) {
      const std::optional<Proposal> next = worth_a_run(forecast_, goal_, runs_.left() == kept + 1);
      if (!next) break;
      run(*next);
    }
    // It ends on the best, so that the last run is of the line that is printed.
    while (runs_.left() > 0) {
      const std::optional<Proposal> best = best_run();
      if (!best || is_current(*best)) {
        const std::optional<Proposal> other = worth_a_run(forecast_, goal_, true);
        if (!other || (best && runs_.left() < 2)) return;
        run(*other);
      } else if (runs_.left() % 2 == 1) {
        run(*(finalist_ = best));
      } else if (const auto reserve = reserve_for(*best, forecast_.candidates(), goal_);
                 reserve && !current_fits()) {
        run(*reserve);
      } else {
        add_current(*runs_.evaluate({}).result);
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
      advice->lines = forecast_.lines_for(*best);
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

  void add_current(Result run) {
    if (is_modelled_) forecast_.observe({&model_}, run);
    current_runs_.push_back(std::move(run));
  }

  void run(const Proposal& proposal) {
    auto [result, control] = runs_.evaluate(proposal);
    if (control) add_current(std::move(*control));
    forecast_.observe(proposal, std::move(result));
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

  Evaluator& runs_;
  Forecast& forecast_;
  Goal goal_;
  const Model& model_ = *forecast_.models().front();
  bool is_modelled_ = forecast_.current().has_value();
  std::vector<Result> current_runs_;
  std::optional<Proposal> finalist_;
};

}  // namespace

Answer choose_by_runs(Evaluator& runs, Forecast& forecast, Search& search, const Goal& goal) {
  Tuning tuning(runs, forecast, goal);
  tuning.spend_runs(search);
  return tuning.answer();
}

}  // namespace gcsim

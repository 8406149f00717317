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

SweepResults findings_of(const Search& search, const Goal& goal,
                         const std::optional<Proposal>& best) {
  const Forecast& forecast = search.forecast();
  SweepResults results{{}, {}, {}, {{forecast.current()}}, goal, {}, {}};
  results.usages = search.usages();
  const std::optional<Proposal> near = best ? std::nullopt : nearest(forecast, goal, true);
  for (const auto& [proposal, it] : forecast.candidates()) {
    if (it.failed) continue;
    if (proposal == best) results.best = results.wholes.size();
    if (proposal == near) results.nearest = results.wholes.size();
    results.grid.push_back(search.scenario_of(proposal));
    results.wholes.push_back(proposal == best && !proposal.is_current()
                                 ? search.with_exact_counts(proposal)
                                 : it.predicted);
    round_counts(results.wholes.back());
  }
  return results;
}

}  // namespace

Answer conclude_tuning(const Search& search, const Goal& given) {
  const Forecast& forecast = search.forecast();
  const Goal goal = given.around(forecast.current());
  const std::optional<Proposal> best = advised(forecast, goal);
  SweepResults results = findings_of(search, goal, best);
  std::optional<Advice> advice;
  if (best) {
    advice.emplace().keep_current = best->is_current();
    advice->drivers = drivers_of(forecast.current(), results.wholes[*results.best]);
    if (!best->is_current()) {
      advice->lines = results.lines_for(*results.best);
      advice->gain = gain_of(forecast, *best);
    }
  }
  Answer answer(std::move(results), std::move(advice));
  for (const auto& [proposal, it] : forecast.candidates()) {
    if (!it.runs.empty()) answer.measured.push_back(combine_runs(it.runs));
  }
  if (best) answer.add({forecast.at({}).runs, forecast.at(*best).runs, goal});
  warn_of_growth(answer);
  return answer;
}

}  // namespace gcsim

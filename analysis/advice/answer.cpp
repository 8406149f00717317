#include "analysis/advice/answer.hpp"

#include "analysis/advice/shortlist.hpp"
#include "analysis/results/scope.hpp"
#include "runtimes/list.hpp"

namespace gcsim {

Answer::Answer(SweepResults found, std::optional<Advice> advised)
    : processes(processes_of(found.current.parts)),
      results(std::move(found)),
      frontier(gcsim::frontier(results.wholes)),
      advice(std::move(advised)) {
  warnings =
      results.best ? results.wholes[*results.best].warnings : results.current.whole().warnings;
  warnings.insert(warnings.end(), results.warnings.begin(), results.warnings.end());
}

Answer::Answer(std::vector<std::string> swept, SweepResults found) : Answer(std::move(found), {}) {
  traces = std::move(swept);
  if (results.best) advice = advise(results);
}

void Answer::add(Verification real) {
  if (measured.empty()) measured = {real.current, real.best};
  verification = std::move(real);
  const Gain gain = verification->gain();
  if (!traces.empty() && results.goal.least == Objective::time &&
      results.goal.allows(verification->current) && gain.seconds + gain.error < 0)
    advice->keep_current = true;
  if (verification->limits_held) return;
  results.nearest = std::exchange(results.best, {});
  advice.reset();
}

void Answer::rule_out(Result current, std::vector<std::string> why) {
  left_out = std::move(why);
  advice->keep_current = true;
  if (!results.goal.allows(current)) {
    results.best.reset();
    advice.reset();
  }
  measured = {std::move(current)};
}

void Answer::rest_on_plain_runs(std::string why) {
  without_trace = std::move(why);
  for (std::vector<Result>* all : {&results.wholes, &results.current.parts}) {
    for (Result& it : *all) {
      it.counts = {};
      const auto time = std::exchange(it.time, {});
      it.time.total_seconds = time.total_seconds;
      it.time.total_seconds_low = time.total_seconds_low;
      it.time.total_seconds_high = time.total_seconds_high;
    }
  }
}

bool Answer::gain_is_vague() const {
  return !traces.empty() && !verification && results.current_is_known &&
         advice->gain.is_vague(results.current.whole().command_seconds());
}

std::optional<std::size_t> Answer::for_this_input() const {
  const Result current = results.current.whole();
  if (results.goal.same_input || results.goal.least != Objective::time ||
      results.goal.sizes_container(current) || !results.current_is_known || current.window ||
      awaits_a_run() || !left_out.empty() || !without_trace.empty())
    return {};
  Goal bolder = results.goal;
  bolder.same_input = true;
  bolder = bolder.around(current);
  constexpr double clearly = 0.97;
  double least = HUGE_VAL;
  if (advice)
    least =
        clearly * bolder.rank(advice->keep_current ? current : results.wholes[*results.best]).first;
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < results.wholes.size(); ++i) {
    const Result& it = results.wholes[i];
    if (!bolder.allows(it) || results.goal.allows(it) || bolder.rank(it).first >= least) continue;
    least = bolder.rank(it).first;
    found = i;
  }
  return found;
}

std::optional<ContainerSize> Answer::container() const {
  if (!advice || awaits_a_run()) return {};
  const Result it = advice->keep_current ? results.current.whole() : results.wholes[*results.best];
  if (!results.goal.sizes_container(it)) return {};
  return ContainerSize(results.goal, it, results.live_bytes);
}

PasteLines Answer::lines() const {
  if (advice->keep_current && container()) {
    const Result current = results.current.whole();
    return results.lines_for({&find_model(current.model)}, current);
  }
  return advice->keep_current || awaits_a_run() ? PasteLines{} : advice->lines;
}

}  // namespace gcsim

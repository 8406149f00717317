#include "analysis/advice/answer.hpp"

#include "analysis/advice/shortlist.hpp"
#include "analysis/results/scope.hpp"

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
  if (!traces.empty() && !results.goal.least_memory && results.goal.allows(verification->current) &&
      gain.seconds + gain.error < 0)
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

bool Answer::gain_is_vague() const {
  return !traces.empty() && !verification && results.current_is_known &&
         advice->gain.is_vague(results.current.whole().command_seconds());
}

PasteLines Answer::lines() const {
  return advice->keep_current || awaits_a_run() ? PasteLines{} : advice->lines;
}

}  // namespace gcsim

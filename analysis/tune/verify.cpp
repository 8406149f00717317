#include "analysis/tune/verify.hpp"

#include "analysis/results/scope.hpp"

namespace gcsim {

void verify(Job job, Answer& answer) {
  const std::size_t each = std::exchange(job.runs, SIZE_MAX);
  const Scenario& best = answer.results.grid[*answer.results.best];
  const PasteLines lines = answer.advice->lines;
  const std::string label = describe_settings(answer.results.wholes[*answer.results.best]);
  Runner runner(std::move(job), [](const std::string&) {});
  std::vector<Result> current_runs;
  std::vector<Result> best_runs;
  for (std::size_t done = 0; done < 2 * each; ++done) {
    // Every other round goes backwards, which cancels a steady drift.
    const bool advised = (done + 1) / 2 % 2 == 1;
    // In turns, each run of the line brings one at the current settings.
    if (!advised && done > 0 && runner.takes_turns() && !lines.empty()) continue;
    if (!advised || lines.empty()) {
      (advised ? best_runs : current_runs).push_back(runner.measure_current());
      continue;
    }
    auto [run, control] = runner.attempt(lines, label);
    if (runner.takes_turns()) current_runs.push_back(std::move(*control));
    if (!run) return answer.rule_out(combine_runs(current_runs), runner.left_out());
    check_effect(best, *run);
    best_runs.push_back(std::move(*run));
  }
  answer.add({current_runs, best_runs, answer.results.goal});
  std::ranges::move(runner.warnings(), std::back_inserter(answer.warnings));
}

}  // namespace gcsim

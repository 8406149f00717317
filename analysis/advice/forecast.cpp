#include "analysis/advice/forecast.hpp"

namespace gcsim {

Forecast::Forecast(Result current, Corrector corrector)
    : corrector_(std::move(corrector)), correction_(corrector_({})) {
  add({}, std::move(current));
}

void Forecast::add(const Proposal& proposal, Result estimate) {
  if (const auto time = estimate.time; estimate.kind == Result::Kind::measured) {
    const double minor = time.minor_seconds.value_or(0);
    set_times(estimate, {minor, *time.gc_seconds - minor, 0, 0}, *time.mutator_seconds);
  }
  Candidate& it = candidates_.try_emplace(proposal, Candidate{std::move(estimate)}).first->second;
  correction_.apply(it.predicted = whole_command(it));
}

// What the simulator does not see is expected to be as in the first run.
Result Forecast::whole_command(const Candidate& it) const {
  Result whole = it.estimate;
  if (at({}).runs.empty()) return whole;
  const Result& first = at({}).runs.front();
  whole.tree.cpu_seconds = *whole.time.total_seconds +
                           std::max(first.command_seconds() - *first.time.total_seconds, 0.0);
  whole.others.reset();
  whole.memory.extra_bytes = it.runs.empty() ? first.memory.extra_bytes : Figure();
  for (const Result& run : it.runs)
    whole.memory.extra_bytes = std::max(whole.memory.extra_bytes, run.memory.extra_bytes);
  return whole;
}

void Forecast::observe(const Proposal& proposal, std::optional<Result> run) {
  Candidate& observed = candidates_.at(proposal);
  observed.failed |= !run;
  if (!run) return;
  observed.runs.push_back(std::move(*run));
  std::vector<Observation> observations;
  for (auto& [setting, it] : candidates_) {
    it.predicted = whole_command(it);
    if (it.estimate.out_of_memory) continue;
    for (const Result& real : it.runs) observations.push_back({it.predicted, real});
  }
  correction_ = corrector_(observations);
  for (auto& [setting, it] : candidates_) correction_.apply(it.predicted);
}

}  // namespace gcsim

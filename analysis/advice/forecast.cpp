#include "analysis/advice/forecast.hpp"

#include "analysis/measure/measure.hpp"
#include "runtimes/list.hpp"
#include "sim/parallel.hpp"
#include "traces/error.hpp"

namespace gcsim {
namespace {

bool is_modelled(const Trace& trace, const Result& run) {
  return trace.unmodelled_collector().empty() && model_of_measured(run.model) == &trace.model();
}

// Runs that had a full collection know its pause better than the model.
double foreseen(const LimitKind& kind, const Candidate& candidate) {
  const auto has_major = [](const Result& it) { return it.counts.major_collections > 0.0; };
  const bool seen =
      kind.figure.section == Section::pauses && std::ranges::any_of(candidate.runs, has_major);
  return seen ? 0 : kind.after_window(candidate.predicted);
}

// The other processes' time goes with the mutator's, which takes out the machine's drift.
void add_rest_of_run(const Result& run, Result& predicted) {
  const double pace = *predicted.time.mutator_seconds / std::max(*run.time.mutator_seconds, 1e-9);
  const double rest = std::max(run.command_seconds() - *run.time.total_seconds, 0.0);
  predicted.tree.cpu_seconds = *predicted.time.total_seconds + rest * pace;
  predicted.memory.extra_bytes = run.memory.extra_bytes;
  predicted.others.reset();
}

void hold_to_runs(Candidate& candidate, bool is_current) {
  if (candidate.runs.empty()) return;
  candidate.predicted.pauses = combine_runs(candidate.runs).pauses;
  for (const LimitKind& kind : limit_kinds()) {
    std::vector<double> seen;
    for (const Result& run : candidate.runs) {
      if (const Figure figure = kind.value(run)) seen.push_back(*figure);
    }
    if (seen.empty()) continue;
    const auto [least, most] = std::ranges::minmax(seen);
    const double margin = std::max(candidate.margin(kind) * most, (most - least) / 2);
    kind.high.of(candidate.predicted) =
        std::max(is_current ? most : most + margin, foreseen(kind, candidate)) -
        kind.extra(candidate.predicted);
  }
}

}  // namespace

std::deque<Subject> subjects_to_search(std::span<const std::filesystem::path> traces,
                                       PredictionOptions options, const Result& first_run) {
  options.is_for_search = true;
  const Trace first = open_trace(traces.front());
  // The processes of a build cannot be told apart from one run to the next.
  std::vector<Result> baseline;
  if (is_modelled(first, first_run) && traces.size() == 1) baseline.push_back(first_run);
  std::deque<Subject> subjects;
  for (const std::filesystem::path& trace : traces) {
    const Model& other =
        subjects.emplace_back(trace, options, baseline, nullptr, true).trace().model();
    if (&other != &first.model())
      throw Error("its processes run on both {} and {}: name those of one with --process",
                  first.model().name, other.name);
  }
  return subjects;
}

Forecast::Forecast(std::deque<Subject>& subjects, const Result& first_run, const Evaluator& runs)
    : subjects_(subjects),
      first_run_(first_run),
      runs_(runs),
      models_(subjects.front().trace().model().runtime().alternatives(
          subjects.front().trace().model())),
      estimates_(subjects, models_) {
  if (is_modelled(subjects.front().trace(), first_run)) current_ = Proposal{models_.front()};
  correction_ = subjects_.front().predictor().correction_by({});
  for (const Model* model : models_) {
    usages_[model] = usage_of(subjects_, *model);
    consider(*model, std::array{Settings{}});
  }
}

void Forecast::consider(const Model& model, std::span<const Settings> settings) {
  const Settings current = usage(model).current();
  const double gap = memory_gap();
  std::vector<Candidates::value_type*> fresh;
  for (const Settings& wanted : settings) {
    const std::optional<Settings> whole =
        wanted.empty() ? wanted : model.runtime().startable(current, changes_from(current, wanted));
    if (!whole || !runs_.can_evaluate({&model, changes_from(current, *whole)})) continue;
    const auto [place, is_new] = candidates_.try_emplace({&model, changes_from(current, *whole)});
    place->second.switches = !usage(model).same_model;
    place->second.memory_spread = model.runtime().memory_spread();
    place->second.memory_gap = gap;
    // The search starts from a bare switch of collector, even if the runtime would not take that.
    if (wanted.empty() && place->second.switches)
      place->second.failed |= model.runtime().startable(current, {}) != Settings{};
    if (is_new) fresh.push_back(&*place);
  }
  for_each_index(fresh.size(), [&](std::size_t i) {
    Candidates::value_type* entry = fresh[i];
    Candidate& candidate = entry->second;
    candidate.scaled = *estimates_.evaluate(entry->first).result;
    std::erase_if(candidate.scaled.warnings, std::mem_fn(&Warning::is_answered_by_a_run));
    predict(candidate);
  });
}

void Forecast::predict(Candidate& it) const {
  correction_->apply(it.predicted = it.scaled);
  add_rest_of_run(it.runs.empty() ? first_run_ : combine_runs(it.runs), it.predicted);
}

void Forecast::observe(const Proposal& proposal, std::optional<Result> run) {
  Candidate& candidate = candidates_.at(proposal);
  candidate.failed |= !run;
  if (run) candidate.runs.push_back(std::move(*run));
  correct();
}

void Forecast::correct() {
  std::vector<Observation> observations;
  for (const auto& [proposal, it] : candidates_) {
    if (it.runs.empty() || it.scaled.out_of_memory) continue;
    observations.insert(proposal == current_ ? observations.begin() : observations.end(),
                        {it.scaled, combine_runs(it.runs)});
  }
  correction_ = subjects_.front().predictor().correction_by(observations);
  const double gap = memory_gap();
  for (auto& [proposal, it] : candidates_) {
    it.memory_gap = gap;
    predict(it);
    hold_to_runs(it, proposal == current_);
  }
}

// How several domains are scheduled moves the peak at any setting, so one run of it proves little.
double Forecast::memory_gap() const {
  constexpr double usual_gap = 0.06;
  double gap = 0;
  for (const auto& [proposal, it] : candidates_) {
    if (it.runs.empty() || it.runs.front().domains.empty()) continue;
    const auto peak = [](const Result& run) { return run.memory.peak_resident_bytes.value_or(1); };
    const auto [least, most] = std::ranges::minmax_element(it.runs, {}, peak);
    gap = std::max({gap, usual_gap, peak(*most) / peak(*least) - 1});
  }
  return gap;
}

Result Forecast::with_exact_counts(const Proposal& proposal) const {
  const Result exact = *Replays(subjects_).evaluate(proposal).result;
  Result result = candidates_.at(proposal).predicted;
  result.counts = exact.counts;
  result.minor_causes = exact.minor_causes;
  result.major_causes = exact.major_causes;
  return result;
}

}  // namespace gcsim

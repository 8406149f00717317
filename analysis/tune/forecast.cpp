#include "analysis/tune/forecast.hpp"

#include <oneapi/tbb/task_arena.h>

#include "analysis/measure/measure.hpp"
#include "analysis/sites/sites.hpp"
#include "analysis/sweep/grid.hpp"
#include "analysis/sweep/grounds.hpp"
#include "analysis/sweep/point.hpp"
#include "runtimes/list.hpp"
#include "sim/parallel.hpp"
#include "traces/error.hpp"

namespace gcsim {
namespace {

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

Forecast::Forecast(std::span<const std::filesystem::path> traces, PredictionOptions options,
                   const Result& first_run)
    : first_run_(first_run) {
  options.corrects = false;
  const Trace first = open_trace(traces.front());
  const Model& own = first.model();
  models_ = own.runtime().alternatives(own);
  if (first.unmodelled_collector().empty() && model_of_measured(first_run.model) == &own)
    current_ = Proposal{&own};
  // The processes of a build cannot be told apart from one run to the next.
  std::vector<Result> baseline;
  if (current_ && traces.size() == 1) baseline.push_back(first_run);
  for (const std::filesystem::path& trace : traces) {
    const Model& other =
        subjects_.emplace_back(trace, options, baseline, nullptr, true).trace().model();
    if (&other != &own)
      throw Error("its processes run on both {} and {}: name those of one with --process", own.name,
                  other.name);
  }
  prepare();
  correction_ = subjects_.front().exact().predictor().correction_by({});
  for (const Model* model : models_) {
    usages_[model] = usage_of(subjects_, *model);
    consider(*model, std::array{Settings{}});
  }
}

void Forecast::check_grounds_for(const Goal& goal) {
  for (Subject& subject : subjects_) check_peak_is_known(subject, goal);
}

std::vector<Site> Forecast::top_sites() {
  constexpr std::size_t count = 3;
  if (!current_ || subjects_.size() > 1) return {};
  ExactEngine& engine = subjects_.front().exact();
  const Predictor predictor = engine.predictor_with({engine.options().profile, false});
  std::vector<Site> sites = find_sites(predictor, engine.current(), {.simulated = count}).sites;
  std::erase_if(sites, [](const Site& it) { return it.gain_seconds == 0; });
  sites.resize(std::min(sites.size(), count));
  return sites;
}

void Forecast::prepare() {
  for_each_index(subjects_.size(), [&](std::size_t part) {
    Subject& subject = subjects_[part];
    for (const Model* model : models_) subject.fast(*model);
    // Isolated, so that a thread that waits does not take up another trace and its memory.
    tbb::this_task_arena::isolate([&] {
      for_each_index(models_.size(), [&](std::size_t i) {
        const Model* model = models_[i];
        std::vector<Scenario> grid;
        for (Settings& pinned : parse_grid(model->settings, {}, model->family.default_grid))
          grid.push_back({model, std::move(pinned)});
        side_by_side([&] { subject.exact().prepare(grid); },
                     [&] { subject.fast(*model).prepare(grid); });
      });
    });
  });
}

void Forecast::consider(const Model& model, std::span<const Settings> settings) {
  const Settings current = usage(model).current();
  const double gap = memory_gap();
  std::vector<Candidates::value_type*> fresh;
  for (const Settings& wanted : settings) {
    const std::optional<Settings> whole =
        wanted.empty() ? wanted : model.runtime().startable(current, changes_from(current, wanted));
    if (!whole) continue;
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
    Point point;
    for (Subject& subject : subjects_)
      point.parts.push_back(subject.fast(model).estimate({&model, entry->first.changes}));
    Candidate& candidate = entry->second;
    candidate.scaled = point.whole();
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
  correction_ = subjects_.front().exact().predictor().correction_by(observations);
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
  Point point{std::vector<Result>(subjects_.size())};
  for_each_index(subjects_.size(), [&](std::size_t i) {
    point.parts[i] = Predictor(subjects_[i].trace(), {default_profile(), false})
                         .predict({proposal.model, proposal.changes});
  });
  const Result exact = point.whole();
  Result result = candidates_.at(proposal).predicted;
  result.counts = exact.counts;
  result.minor_causes = exact.minor_causes;
  result.major_causes = exact.major_causes;
  return result;
}

}  // namespace gcsim

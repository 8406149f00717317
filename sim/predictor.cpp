#include "sim/predictor.hpp"

#include <fmt/core.h>

#include <cmath>

#include "sim/caveats.hpp"
#include "sim/parallel.hpp"
#include "sim/pause_clock.hpp"
#include "sim/samples.hpp"

namespace gcsim {
namespace {

template <class Names, class Counts>
Tally tally(const Names& names, const Counts& counts) {
  Tally rows;
  for (std::size_t i = 0; i < names.size(); ++i) rows.emplace_back(names[i], counts[i]);
  return rows;
}

void add_counts(const Statistics& statistics, Result& result) {
  result.counts = {statistics.minor_collections(),
                   statistics.major_collections(),
                   statistics.slices,
                   statistics.compactions,
                   to_bytes(statistics.allocated).real(),
                   to_bytes(statistics.promoted).real(),
                   to_bytes(statistics.peak_heap).real(),
                   statistics.lost_references};
  result.minor_causes = tally(minor_cause_names, statistics.minors);
  result.major_causes = tally(major_cause_names, statistics.majors);
}

Result::Misses misses(const Ledger& ledger) {
  const Traffic traffic = ledger.total_traffic();
  return {traffic.misses[0], traffic.misses[1], traffic.misses[2], traffic.tlb_misses};
}

// A domain is charged for the collection of what it allocated. The first has the rest of the time.
void add_domains(const TraceEnding& ending, Result& result) {
  const auto time = result.time;
  double kept = 0, others = 0;
  for (const DomainTotals& it : ending.domains) {
    kept += it.kept.real();
    others += it.mutator_seconds;
  }
  const double recorded = std::max({ending.mutator_seconds.value_or(0), others, 1e-9});
  for (const DomainTotals& it : ending.domains) {
    const double own = it.mutator_seconds + (result.domains.empty() ? recorded - others : 0);
    const double share = it.kept.real() / std::max(kept, 1.0);
    Result part;
    part.counts.allocated_bytes = it.allocated.real();
    set_times(part,
              {*time.minor_seconds * share, *time.slice_seconds * share,
               *time.explicit_seconds * share, *time.compaction_seconds * share},
              *time.mutator_seconds * own / recorded);
    result.domains.push_back({std::to_string(result.domains.size()), std::move(part)});
  }
}

void add_extent(const TraceEnding& ending, const Statistics& statistics, Result& result) {
  result.end = ending.end;
  result.others = ending.others;
  if (const auto& window = ending.window)
    result.window = {window->after_seconds, window->seconds, statistics.still_grows};
  add_domains(ending, result);
}

// Without a recorded pace, the program is taken never to wait, which a server or a domain does.
Figure paused_share_of(const TraceEnding& ending, const Result& result, double stopped_share) {
  const bool has_pace = !ending.pace.empty();
  if (result.out_of_memory || (!has_pace && (ending.window || !ending.domains.empty()))) return {};
  const double paused = *result.time.gc_seconds * stopped_share;
  const double running = has_pace ? ending.pace.back() : *result.time.mutator_seconds;
  return paused > 0 ? paused / (paused + running) : 0;
}

// So that a result is the same after a trip through JSON.
void round_counts(Result& result) {
  for (const FigureSpec& spec : figure_specs()) {
    Figure& figure = spec.of(result);
    if (figure && (spec.measure == Measure::count || spec.measure == Measure::bytes))
      figure = std::round(*figure);
  }
}

}  // namespace

Predictor::Predictor(const Trace& trace, PredictionOptions options)
    : trace_(trace),
      options_(std::move(options)),
      scale_(scale_from_recording(trace, options_.profile)),
      correction_(correction_by({})) {}

Correction Predictor::correction_by(std::span<const Observation> observations) const {
  ErrorRange without = errors_from_recording(trace_, options_.profile, options_.cache_model);
  ErrorRange with_one =
      trace_.model().runtime().error_range(Evidence::baseline, options_.cache_model);
  // With so much doubt, real runs count for more than the model.
  if (trace_.summary().ending.steering == Steering::acts) {
    constexpr double steered = 1.5;
    without.ratio *= steered;
    without.memory *= steered;
    with_one.ratio *= steered;
  }
  return {observations, without, with_one};
}

void Predictor::scale_to(const Baseline& baseline, const Progress& progress) {
  std::vector<Replayed> replays(baseline.size());
  for_each_index(baseline.size(), [&](std::size_t i) {
    replays[i] = run(baseline[i].scenario, i == 0 ? progress : Progress());
  });
  scale_to(baseline, replays);
}

void Predictor::scale_to(const Baseline& baseline, std::span<const Replayed> replays) {
  if (baseline.empty()) return;
  const Scale before = scale_;
  scale_ = scale_to_baseline(scale_, price_by_scale(baseline.front().scenario, replays.front()),
                             baseline.front().measured);
  std::vector<Observation> observations;
  for (std::size_t i = 0; i < baseline.size(); ++i) {
    Result predicted = price_by_scale(baseline[i].scenario, replays[i]);
    if (predicted.out_of_memory) continue;
    const double factor = std::lerp(scale_.major / before.major, scale_.minor / before.minor,
                                    replays[i].minor_in_longest);
    for (Figure* pause : {&predicted.pauses.max_seconds, &predicted.pauses.p99_seconds}) {
      if (*pause) **pause *= factor;
    }
    observations.push_back({std::move(predicted), baseline[i].measured});
  }
  baseline_ = baseline;
  correction_ = correction_by(observations);
}

Result Predictor::predict(const Scenario& scenario, const Progress& progress,
                          const TimelineObserver& timeline) const {
  const auto feed = [&](TraceSink& sink, Collector&) { trace_.read_ahead(sink, progress); };
  return price(scenario, run(scenario, {}, timeline, feed));
}

Replayed Predictor::run(const Scenario& scenario, const Progress& progress,
                        const TimelineObserver& timeline, const Feeder& feeder,
                        std::vector<PricedCollection>* log) const {
  PauseClock pauses(trace_.summary(), scale_);
  const auto observe = [&](const CollectionRecord& collection, const Ledger& ledger) {
    const auto [kind, now, heap] = collection;
    const PricedCollection priced{kind, now, seconds(*scenario.model, ledger), heap.stopped_share};
    const auto [start, length] = pauses.add(priced);
    if (timeline) timeline({kind, start, length, heap});
    if (log != nullptr) log->push_back(priced);
  };
  scenario.model->runtime().check_is_modelled(trace_.header(), *scenario.model);
  return pauses.finish(replay(trace_, scenario, machine(), observe, progress, feeder));
}

Replayed Predictor::run_again(Outcome outcome, std::span<const PricedCollection> log) const {
  PauseClock pauses(trace_.summary(), scale_);
  for (const PricedCollection& it : log) pauses.add(it);
  return pauses.finish(std::move(outcome));
}

Result Predictor::price(const Scenario& scenario, const Replayed& replayed) const {
  Result result = price_by_scale(scenario, replayed);
  correct(result);
  return result;
}

void Predictor::correct(Result& result) const {
  if (options_.corrects) correction_.apply(result);
  round_counts(result);
}

Result Predictor::price_by_scale(const Scenario& scenario, const Replayed& replayed) const {
  const Outcome& outcome = replayed.outcome;
  Result result;
  result.engine = Result::Engine::exact;
  result.pauses = replayed.pauses;
  result.model = scenario.model->name;
  result.command = trace_.header().command;
  result.arguments_digest = trace_.header().arguments_digest;
  result.settings = outcome.settings;
  for (const auto& setting : outcome.set_by_program) result.set_by_program.push_back(setting.first);
  add_counts(outcome.statistics, result);
  const Statistics& statistics = outcome.statistics;
  result.out_of_memory = statistics.out_of_memory;
  const TraceSummary& whole = trace_.summary();
  const double reached = result.out_of_memory ? to_bytes(statistics.allocated).real() /
                                                    std::max(whole.allocated().real(), 1.0)
                                              : 1;
  add_costs(*scenario.model, outcome.accounts, scale_.mutator_seconds * reached, result);
  if (!result.out_of_memory) add_phases(*scenario.model, outcome.phases, result);
  result.time.paused_share = paused_share_of(whole.ending, result, replayed.stopped_share);
  add_extent(whole.ending, statistics, result);
  const auto resident = [&](Bytes managed) {
    return managed.real() * scale_.resident + scale_.other_bytes;
  };
  result.memory.peak_resident_bytes = resident(statistics.peak_resident);
  result.memory.peak_resident_bytes_low = resident(statistics.peak_resident - statistics.step_less);
  result.memory.peak_resident_bytes_high =
      resident(statistics.peak_resident + statistics.step_more);
  if (result.window && statistics.untouched > Bytes{})
    result.window->filled_bytes = resident(statistics.peak_resident + statistics.untouched);
  if (const auto& [ledger, stopped_share, progress] = outcome.coming; result.window) {
    const double pause = stopped_share * scale_.major * seconds(*scenario.model, ledger);
    const double fulls = *result.counts.major_collections + progress;
    result.window->coming_max_seconds = pause;
    result.window->coming_p99_seconds = 99 * fulls > *result.counts.minor_collections ? pause : 0;
  }
  const double marked =
      static_cast<double>(outcome.accounts.collector().work[ordinal(Work::marked_word)]);
  result.pauses.max_seconds_high =
      *result.time.major_seconds * statistics.near_whole_cycle.real() / std::max(marked, 1.0);
  result.warnings = caveats(trace_, scenario, outcome);
  // A heap that the user did not choose must leave room for a somewhat larger input.
  constexpr double too_full = 0.8;
  const SettingSpec* heap = setting_named(scenario.model->settings, "heap");
  result.near_out_of_memory =
      !result.out_of_memory && statistics.fullest > too_full && heap != nullptr &&
      changes_from(trace_.header().settings, scenario.pinned).contains(heap->name);
  if (scenario.model != &trace_.model()) {
    // The program's own memory differs between runtimes too.
    constexpr double other_runtime = 1.15;
    *result.memory.peak_resident_bytes_low /= other_runtime;
    *result.memory.peak_resident_bytes_high *= other_runtime;
  }
  scenario.model->runtime().add_memory(outcome, result);
  add_warnings(*scenario.model, result);
  round_counts(result);
  return result;
}

void Predictor::add_warnings(const Model& model, Result& result) const {
  Warnings& warnings = result.warnings;
  if (!baseline_.empty()) {
    std::ranges::move(mismatches("the baseline", baseline_.front().measured, trace_),
                      std::back_inserter(warnings));
  } else if (!trace_.summary().ending.mutator_seconds) {
    warnings.push_back(warning::no_timing());
  } else {
    warnings.push_back(warning::no_baseline());
  }
  if (!options_.profile.costs(model.family.costs).calibrated) {
    warnings.push_back(warning::not_calibrated(model.family.costs));
  }
}

void Predictor::add_costs(const Model& model, const Accounts& accounts, double mutator_seconds,
                          Result& result) const {
  const Profile& profile = options_.profile;
  std::array<Cycles, activities> by_activity = prices(model).by_activity(accounts.mutator);
  const Cycles barrier = by_activity[ordinal(Activity::barrier)];
  std::array<double, collection_kinds> by_kind{};
  for (std::size_t kind = 0; kind < collection_kinds; ++kind) {
    const auto unscaled = prices(model).by_activity(accounts.collections[kind]);
    for (std::size_t i = 0; i < activities; ++i) {
      const Cycles cycles = unscaled[i] * scale_.of(static_cast<Collection>(kind));
      by_activity[i] += cycles;
      by_kind[kind] += profile.seconds(cycles);
    }
  }
  auto& time = result.time;
  set_times(result, by_kind,
            mutator_seconds + profile.seconds(setting_dependent(prices(model), accounts.mutator)));
  time.barrier_seconds = profile.seconds(barrier);

  std::array<double, activities> spent{};
  std::ranges::transform(by_activity, spent.begin(),
                         [&](Cycles it) { return profile.seconds(it); });
  // The barrier's instructions are part of the mutator's own time, and are shown apart.
  double& own = spent[ordinal(Activity::mutator)];
  own = std::max(0.0, own + *time.total_seconds - std::reduce(spent.begin(), spent.end()));
  result.activity_seconds = tally(model.family.profiler_names, spent);

  Ledger ledger = accounts.collector();
  if (model.runtime().has_instruction_prices())
    result.work.instructions = profile.costs(model.family.costs).instructions.total(ledger);
  result.work.cycles = *time.gc_seconds * profile.hertz;
  if (options_.cache_model) result.cache = {misses(ledger), misses(accounts.mutator)};
  ledger += accounts.mutator;
  for (std::size_t i = 0; i < work_units.size(); ++i) {
    result.work_units.emplace_back(work_units[i].name, ledger.work[i]);
  }
}

// The mutator's own time is shared as it was recorded, or failing that by allocation.
void Predictor::add_phases(const Model& model, std::span<const PhaseOutcome> phases,
                           Result& result) const {
  record::Sample all{};
  for (const PhaseOutcome& phase : phases) all.add({}, phase.totals);
  const record::Flow weight =
      all[record::Flow::cpu_time] > 0 ? record::Flow::cpu_time : record::Flow::young_words;
  for (const auto& [name, totals, accounts] : phases) {
    Result priced;
    const double share =
        static_cast<double>(totals[weight]) / std::max(static_cast<double>(all[weight]), 1.0);
    add_costs(model, accounts, scale_.mutator_seconds * share, priced);
    Result& own = result.phases.emplace_back(Result::Part{name, result_of(totals)}).result;
    own.time = priced.time;
  }
}

Machine Predictor::machine() const {
  const Profile& profile = options_.profile;
  if (!options_.cache_model) return {{}, profile.mapping, &profile};
  return {CacheModel{profile.geometry, options_.cache_sampling}, profile.mapping, &profile};
}

const PriceList& Predictor::prices(const Model& model) const {
  return options_.profile.costs(model.family.costs).cycle_prices(options_.cache_model);
}

double Predictor::seconds(const Model& model, const Ledger& ledger) const {
  return options_.profile.seconds(prices(model).total(ledger));
}

}  // namespace gcsim

#include "sim/pricer.hpp"

#include <cmath>

#include "sim/caveats.hpp"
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
  result.origin = ending.origin;
  result.others = ending.others;
  if (const auto& window = ending.window)
    result.window = {window->after_seconds, window->seconds, statistics.still_grows};
  add_domains(ending, result);
}

// Marking and sweeping write to every page that they pass, and promotion fills the holes between.
Bytes copied_on_write(const Outcome& outcome) {
  const Statistics& it = outcome.statistics;
  const WorkCounts work = outcome.accounts.collector().work;
  const Words passed{std::max(work[ordinal(Work::marked_word)], work[ordinal(Work::swept_word)])};
  return std::min(it.inherited.nursery, to_bytes(it.allocated)) +
         std::min(it.inherited.all - it.inherited.nursery, to_bytes(passed + it.promoted));
}

Figure paused_share_of(const TraceEnding& ending, const Result& result, double stopped_share) {
  if (result.out_of_memory) return {};
  const double paused = *result.time.gc_seconds * stopped_share;
  return paused > 0 ? paused / (paused + running_seconds(ending, *result.time.mutator_seconds)) : 0;
}

}  // namespace

Pricer::Pricer(const Trace& trace, PredictionOptions options)
    : trace_(trace),
      options_(std::move(options)),
      scale_(scale_from_recording(trace, options_.profile)) {}

void Pricer::scale_to_match(const Model& model, const Result& priced, Result wanted) {
  // How much of a roomy heap such a collector touches is in more doubt than the memory beside it.
  const auto& memory = priced.memory;
  if (model.asks_clock && *memory.peak_resident_bytes < memory.full_heap_bytes.value_or(0) / 2)
    wanted.memory.peak_resident_bytes.reset();
  scale_ = scale_to_baseline(scale_, priced, wanted);
}

Replayed Pricer::run(const Scenario& scenario, const Progress& progress,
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
  scenario.model->runtime().check_is_modelled(trace_.header(), scenario);
  return pauses.finish(replay(trace_, scenario, machine(), observe, progress, feeder));
}

Replayed Pricer::run_again(Outcome outcome, std::span<const PricedCollection> log) const {
  PauseClock pauses(trace_.summary(), scale_);
  for (const PricedCollection& it : log) pauses.add(it);
  return pauses.finish(std::move(outcome));
}

Result Pricer::price_by_scale(const Scenario& scenario, const Replayed& replayed) const {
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
  Accounts accounts = outcome.accounts;
  if (whole.inherited) {
    const Bytes copied = copied_on_write(outcome);
    accounts.mutator.work[ordinal(Work::first_touch)] += copied.count / page_size.count;
    result.inherited = {statistics.inherited.all.real(),
                        (statistics.inherited.all - copied).real()};
  }
  add_costs(*scenario.model, accounts, scale_.mutator_seconds * reached, result);
  if (!result.out_of_memory) add_phases(*scenario.model, outcome.phases, result);
  result.time.paused_share = paused_share_of(whole.ending, result, replayed.stopped_share);
  add_extent(whole.ending, statistics, result);
  result.memory.peak_resident_bytes = resident(statistics.peak_resident);
  result.memory.peak_resident_bytes_low = resident(statistics.peak_resident - statistics.step_less);
  result.memory.peak_resident_bytes_high =
      resident(statistics.peak_resident + statistics.step_more);
  if (statistics.full_heap > Bytes{}) {
    result.memory.full_heap_bytes = resident(
        std::max(statistics.full_heap + statistics.peak_off_heap, statistics.peak_resident));
    result.memory.live_room_bytes = statistics.live_room.real();
  }
  // In time a program touches all the heap that it has. A window has reached the rest already.
  if (result.window || !scenario.model->steady_state)
    result.memory.steady_resident_bytes = resident(statistics.peak_resident + statistics.untouched);
  if (const auto& [ledger, stopped_share, progress] = outcome.coming; result.window) {
    const double pause = stopped_share * scale_.major * seconds(*scenario.model, ledger);
    const double fulls = *result.counts.major_collections + progress;
    result.window->coming_max_seconds = pause;
    result.window->coming_p99_seconds = 99 * fulls > *result.counts.minor_collections ? pause : 0;
    if (progress > 0)
      result.window->coming_delay_seconds =
          std::max(pause - delayed_share * result.window->seconds / progress, 0.0);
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
  round_counts(result);
  return result;
}

void Pricer::add_steady_memory(const Model& model, const Summary& fullest, Result& result) const {
  if (result.window) return;
  auto& memory = result.memory;
  const double nurseries = std::max(static_cast<double>(result.domains.size()), 1.0);
  const Bytes beside{static_cast<std::uint64_t>(nurseries * *memory.minor_heap_bytes +
                                                memory.peak_off_heap_bytes.value_or(0))};
  const double steady = resident(model.steady_state->old_heap(fullest, result.settings) + beside);
  memory.steady_resident_bytes = std::max(std::round(steady), *memory.peak_resident_bytes);
}

void Pricer::add_costs(const Model& model, const Accounts& accounts, double mutator_seconds,
                       Result& result) const {
  const Profile& profile = options_.profile;
  std::array<Cycles, activities> by_activity = prices(model).by_activity(accounts.mutator);
  for (Cycles& it : by_activity) it = it * scale_.mutator;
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
            mutator_seconds + scale_.mutator * profile.seconds(setting_dependent(
                                                   prices(model), accounts.mutator)));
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
void Pricer::add_phases(const Model& model, std::span<const PhaseOutcome> phases,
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

Machine Pricer::machine() const {
  const Profile& profile = options_.profile;
  if (!options_.cache_model) return {{}, profile.mapping, &profile};
  return {CacheModel{profile.geometry, options_.cache_sampling}, profile.mapping, &profile};
}

const PriceList& Pricer::prices(const Model& model) const {
  return options_.profile.costs(model.family.costs).cycle_prices(options_.cache_model);
}

double Pricer::seconds(const Model& model, const Ledger& ledger) const {
  return options_.profile.seconds(prices(model).total(ledger));
}

}  // namespace gcsim

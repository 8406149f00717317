#include "sim/predictor.hpp"

#include "sim/caveats.hpp"
#include "sim/pauses.hpp"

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

}  // namespace

Predictor::Predictor(const TraceFile& trace, PredictionOptions options)
    : trace_(trace), options_(std::move(options)) {
  const TraceSummary& summary = trace.summary();
  const Profile& profile = options_.profile;
  const Words allocated = to_words(summary.young_bytes + summary.direct_bytes);
  scale_.mutator_seconds = summary.ending.mutator_seconds.value_or(
      profile.seconds(Cycles{allocated.real() * profile.mutator_cycles_per_word}));
  scale_.other_bytes = summary.ending.other_memory.value_or(Bytes{}).real();
}

Result Predictor::predict(const Scenario& scenario, const Progress& progress) const {
  const double seconds_per_word =
      scale_.mutator_seconds / std::max(to_words(trace_.summary().young_bytes).real(), 1.0);
  Pauses pauses;
  Words previous;
  const auto observe = [&](Collection collection, Words now, const Ledger& ledger) {
    pauses.add((now - std::exchange(previous, now)).real() * seconds_per_word,
               seconds(ledger) * scale_.collections[ordinal(collection)]);
  };
  Result result = price(scenario, replay(trace_, scenario, cache(), observe, progress));
  pauses.report(result, *result.time.total_seconds);
  return result;
}

Result Predictor::price(const Scenario& scenario, const Outcome& outcome) const {
  Result result;
  result.model = scenario.model->name;
  result.command = trace_.header().command;
  result.settings = outcome.settings;
  for (const auto& setting : outcome.set_by_program) result.set_by_program.push_back(setting.first);
  add_counts(outcome.statistics, result);
  add_costs(outcome.accounts, result);
  result.memory = {outcome.statistics.peak_resident.real() + scale_.other_bytes,
                   to_bytes(Words{outcome.settings.at("s")}).real(),
                   outcome.statistics.peak_off_heap.real()};
  result.warnings = caveats(trace_, scenario, outcome);
  return result;
}

void Predictor::add_costs(const Accounts& accounts, Result& result) const {
  const Profile& profile = options_.profile;
  std::array<double, activities> by_activity = prices().by_activity(accounts.mutator);
  const double barrier = by_activity[ordinal(Activity::barrier)];
  std::array<double, collection_kinds> by_kind{};
  for (std::size_t kind = 0; kind < collection_kinds; ++kind) {
    const auto cycles = prices().by_activity(accounts.collections[kind]);
    for (std::size_t i = 0; i < activities; ++i) {
      by_activity[i] += cycles[i] * scale_.collections[kind];
      by_kind[kind] += profile.seconds(Cycles{cycles[i] * scale_.collections[kind]});
    }
  }
  auto& time = result.time;
  set_times(result, by_kind, scale_.mutator_seconds + seconds(accounts.mutator));
  time.barrier_seconds = profile.seconds(Cycles{barrier});

  for (double& cost : by_activity) cost = profile.seconds(Cycles{cost});
  by_activity[ordinal(Activity::mutator)] += scale_.mutator_seconds;
  result.activity_seconds = tally(activity_names, by_activity);

  Ledger ledger = accounts.collector();
  result.work.instructions = profile.instructions.total(ledger);
  result.work.cycles = *time.gc_seconds * profile.hertz;
  if (options_.cache_model) result.cache = {misses(ledger), misses(accounts.mutator)};
  ledger += accounts.mutator;
  for (std::size_t i = 0; i < work_units.size(); ++i) {
    result.work_units.emplace_back(work_units[i].name, ledger.work[i]);
  }
}

std::optional<CacheModel> Predictor::cache() const {
  if (!options_.cache_model) return {};
  return CacheModel{options_.profile.geometry, options_.cache_sampling};
}

const PriceList& Predictor::prices() const {
  return options_.profile.cycle_prices(options_.cache_model);
}

double Predictor::seconds(const Ledger& ledger) const {
  return options_.profile.seconds(Cycles{prices().total(ledger)});
}

}  // namespace gcsim

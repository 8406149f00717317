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
    : trace_(trace),
      options_(std::move(options)),
      scale_(scale_from_recording(trace.summary(), options_.profile, options_.cache_model)) {}

void Predictor::scale_to(const Result& baseline, const Progress& progress) {
  const Result predicted = predict(scenario_of(baseline, trace_.header()), progress);
  scale_ = scale_to_baseline(scale_, predicted, baseline, options_.cache_model);
  baseline_ = baseline;
}

Result Predictor::predict(const Scenario& scenario, const Progress& progress) const {
  const double seconds_per_word =
      scale_.mutator_seconds / std::max(to_words(trace_.summary().young_bytes).real(), 1.0);
  Pauses pauses;
  Words previous;
  const auto observe = [&](Collection collection, Words now, const Ledger& ledger) {
    pauses.add((now - std::exchange(previous, now)).real() * seconds_per_word,
               seconds(ledger) * scale_.of(collection));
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
  add_error_ranges(result, scale_);
  result.warnings = caveats(trace_, scenario, outcome);
  add_warnings(result);
  return result;
}

void Predictor::add_warnings(Result& result) const {
  std::vector<std::string>& warnings = result.warnings;
  if (baseline_) {
    std::ranges::move(mismatches("the baseline", *baseline_, trace_), std::back_inserter(warnings));
  } else if (!trace_.summary().ending.mutator_seconds) {
    warnings.emplace_back(
        "the trace has no timing, so the mutator's time is a guess from its allocation");
  } else {
    warnings.emplace_back(
        "times are estimated from the recording, which is rougher than --baseline with a run from "
        "gcsim measure");
  }
  if (!options_.profile.calibrated) {
    warnings.emplace_back("the costs are not this machine's own: run gcsim calibrate");
  }
}

void Predictor::add_costs(const Accounts& accounts, Result& result) const {
  const Profile& profile = options_.profile;
  std::array<double, activities> by_activity = prices().by_activity(accounts.mutator);
  const double barrier = by_activity[ordinal(Activity::barrier)];
  std::array<double, collection_kinds> by_kind{};
  for (std::size_t kind = 0; kind < collection_kinds; ++kind) {
    const auto cycles = prices().by_activity(accounts.collections[kind]);
    for (std::size_t i = 0; i < activities; ++i) {
      by_activity[i] += cycles[i] * scale_.of(static_cast<Collection>(kind));
      by_kind[kind] +=
          profile.seconds(Cycles{cycles[i] * scale_.of(static_cast<Collection>(kind))});
    }
  }
  auto& time = result.time;
  set_times(result, by_kind,
            scale_.mutator_seconds +
                profile.seconds(Cycles{setting_dependent(prices(), accounts.mutator)}));
  time.barrier_seconds = profile.seconds(Cycles{barrier});

  for (double& cost : by_activity) cost = profile.seconds(Cycles{cost});
  // The barrier's instructions are part of the mutator's own time, and are shown apart.
  double& own = by_activity[ordinal(Activity::mutator)];
  own = std::max(0.0,
                 own + *time.total_seconds - std::reduce(by_activity.begin(), by_activity.end()));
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

#include "sim/estimator.hpp"

#include <cmath>

#include "heap/ocaml4_summary_heap.hpp"
#include "heap/ocaml5_summary_heap.hpp"
#include "heap/summary_driver.hpp"
#include "traces/error.hpp"

namespace gcsim {
namespace {

// Counts by kind of collection, and prices only what it takes to find the longest pause.
class TallyMeter : public IgnoresMemory {
 public:
  TallyMeter(const WorkPrices& seconds, const Scale& scale) : seconds_(seconds), scale_(scale) {}

  void count(Work work, std::uint64_t times) {
    counts_[open_][ordinal(work)] += times;
    collection_ += seconds_[ordinal(work)] * static_cast<double>(times);
  }

  void begin(Collection collection, Words now) {
    open_ = ordinal(collection);
    collection_ = 0;
    if (std::exchange(now_, now) != now) pause_ = 0;
  }

  void end(HeapUse) {
    pause_ += collection_ * scale_.of(static_cast<Collection>(std::exchange(open_, mutator)));
    longest_ = std::max(longest_, pause_);
  }

  [[nodiscard]] const WorkCounts& of_collections(std::size_t kind) const { return counts_[kind]; }
  [[nodiscard]] const WorkCounts& of_mutator() const { return counts_[mutator]; }
  [[nodiscard]] double longest_pause() const { return longest_; }

 private:
  static constexpr std::size_t mutator = collection_kinds;

  const WorkPrices& seconds_;
  const Scale& scale_;
  std::array<WorkCounts, collection_kinds + 1> counts_{};
  std::size_t open_ = mutator;
  Words now_;
  double collection_ = 0;
  double pause_ = 0;
  double longest_ = 0;
};

template <class... Arguments>
Statistics run_summary(const Ocaml4Rules& rules, Arguments&... arguments) {
  using Heap = Ocaml4SummaryHeap<TallyMeter>;
  return run_over_summary<Heap, Ocaml4Policy<TallyMeter, Heap>>(arguments..., rules);
}

template <class... Arguments>
Statistics run_summary(const Ocaml5Rules& rules, Arguments&... arguments) {
  using Heap = Ocaml5SummaryHeap<TallyMeter>;
  return run_over_summary<Heap, Ocaml5Policy<TallyMeter, Heap>>(arguments..., rules);
}

template <class... Arguments>
Statistics run_summary(const PlanRules& rules, Arguments&... /*arguments*/) {
  throw Error("{} cannot run over a summary", rules.name);
}

int caches_outgrown(const MemoryGeometry& geometry, Words nursery) {
  return (to_bytes(nursery) > geometry.caches[1].size) +
         (to_bytes(nursery) > geometry.caches[2].size);
}

}  // namespace

bool can_estimate(const Model& model, const Settings& settings) {
  if (model.is_plan()) return false;
  return !settings.contains("a") || static_cast<Fit>(settings.at("a")) == Fit::best;
}

std::vector<Words> missing_samples(const MemoryGeometry& geometry, std::span<const Words> nurseries,
                                   std::span<const Words> sampled) {
  const Words l2 = to_words(geometry.caches[1].size);
  const Words l3 = to_words(geometry.caches[2].size);
  const std::array typical{l2 / 4, std::min(l2 * 2, (l2 + l3) / 2), l3 * 4};
  std::vector<Words> missing;
  for (int outgrown = 0; outgrown < 3; ++outgrown) {
    const auto alike = [&](Words size) { return caches_outgrown(geometry, size) == outgrown; };
    if (std::ranges::any_of(nurseries, alike) && std::ranges::none_of(sampled, alike)) {
      missing.push_back(std::clamp(typical[outgrown], Words{32 << 10}, Words{128 << 20}));
    }
  }
  return missing;
}

Scenario sample_scenario(const Model& model, Words nursery) {
  Scenario scenario{&model, {{"s", nursery.count}}};
  if (std::holds_alternative<Ocaml4Rules>(model.rules)) scenario.pinned["a"] = ordinal(Fit::best);
  return scenario;
}

Estimator::Estimator(const Predictor& predictor, const Summary& summary,
                     std::vector<Outcome> samples)
    : predictor_(predictor), summary_(summary), samples_(std::move(samples)) {
  std::ranges::stable_sort(samples_, {}, nursery_of);
}

Result Estimator::estimate(const Scenario& scenario, Words nursery) const {
  const Rates rates(samples_, nursery, predictor_.options().profile.geometry);
  const WorkPrices seconds = rates.seconds_per_unit(
      [&](const Ledger& it) { return predictor_.seconds(*scenario.model, it); });
  TallyMeter meter(seconds, predictor_.scale());
  LiveSettings live =
      starting_settings(*scenario.model, predictor_.trace().header(), scenario.pinned);

  Replayed estimate;
  Outcome& outcome = estimate.outcome;
  outcome.statistics = std::visit(
      [&](const auto& rules) { return run_summary(rules, summary_, rates.texture(), meter, live); },
      scenario.model->rules);
  outcome.settings = live.values();
  outcome.set_by_program = live.set_by_program();
  for (std::size_t kind = 0; kind < collection_kinds; ++kind) {
    outcome.accounts.collections[kind] = rates.collector(meter.of_collections(kind));
  }
  outcome.accounts.mutator = rates.mutator(meter.of_mutator());
  estimate.pauses.max_seconds = meter.longest_pause();

  Result result = predictor_.price(scenario, estimate);
  result.engine = "fast";
  result.counts.lost_references.reset();
  return result;
}

}  // namespace gcsim

#include "runtimes/ocaml/fast/summary_engine.hpp"

#include "runtimes/ocaml/fast/rates.hpp"
#include "runtimes/ocaml/fast/summary_driver.hpp"
#include "runtimes/ocaml/fast/tally_meter.hpp"
#include "runtimes/ocaml/v4/summary_heap.hpp"
#include "runtimes/ocaml/v5/summary_heap.hpp"
#include "sim/engines/exact_engine.hpp"
#include "sim/engines/saved_work.hpp"
#include "sim/parallel.hpp"

namespace gcsim::ocaml {
namespace {

using SummaryRun = std::function<Statistics(const Summary&, Texture, TallyMeter&, LiveSettings&)>;

// Totals say nothing of the search through a free list, which the other policies are slowed by.
bool can_estimate(const Settings& settings) {
  return !settings.contains("a") || static_cast<Fit>(settings.at("a")) == Fit::best;
}

int caches_outgrown(const MemoryGeometry& geometry, Words nursery) {
  return (to_bytes(nursery) > geometry.caches[1].size) +
         (to_bytes(nursery) > geometry.caches[2].size);
}

// Costs jump where the nursery outgrows a cache, so each of `nurseries` needs a sample on its own
// side of those steps. Returns the sizes to sample besides those in `sampled`.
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

class SummaryEngine final : public Engine {
 public:
  SummaryEngine(const Model& model, ExactEngine& exact, YoungWeakness weakness, SummaryRun run)
      : model_(model), exact_(exact), weakness_(weakness), run_(std::move(run)) {}

  // Which samples are missing depends on the current replay. The slowest is wanted whatever that
  // shows, so it goes first, and the summary fills the wait.
  void prepare(std::span<const Scenario> grid) override {
    const std::vector<Words> first = missing_samples(geometry(), smallest_pinned(grid), {});
    std::vector<Outcome> later;
    const std::array<std::function<void()>, 3> steps{[&] { samples_ = samples_at(first); },
                                                     [&] { summary_ = &exact_.summary(weakness_); },
                                                     [&] { later = other_samples(grid, first); }};
    std::atomic<std::size_t> next = 0;
    for_each_index(steps.size(), [&](std::size_t) { steps[next++](); });
    std::ranges::move(later, std::back_inserter(samples_));
    std::ranges::stable_sort(samples_, {}, nursery_of);
  }

  Result estimate(const Scenario& scenario) override {
    const Settings settings = exact_.final_settings(scenario);
    // A summary does not say which domain has which size.
    const bool sizes_differ = !summary_->sharing.empty() && !scenario.pinned.contains("s") &&
                              exact_.current_outcome().set_by_program.contains("s");
    if (!can_estimate(settings) || sizes_differ) return exact_.estimate(scenario);
    const Pricer& pricer = exact_.pricer();
    Result result = pricer.price_by_scale(scenario, run(pricer, scenario, Words{settings.at("s")}));
    result.engine = Result::Engine::fast;
    result.counts.lost_references.reset();
    return result;
  }

 private:
  [[nodiscard]] const MemoryGeometry& geometry() const { return exact_.options().profile.geometry; }

  // A nursery of the grid that fits in L2, unless the program starts with one.
  [[nodiscard]] std::vector<Words> smallest_pinned(std::span<const Scenario> grid) const {
    const auto is_small = [&](const Settings& it) {
      return it.contains("s") && can_estimate(it) &&
             caches_outgrown(geometry(), Words{it.at("s")}) == 0;
    };
    const auto found = std::ranges::find_if(grid, is_small, &Scenario::pinned);
    if (found == grid.end() || is_small(exact_.trace().starting_settings({&model_}).values()))
      return {};
    return {Words{found->pinned.at("s")}};
  }

  std::vector<Outcome> other_samples(std::span<const Scenario> grid, std::vector<Words> sampled) {
    std::vector<Words> nurseries;
    for (const Scenario& scenario : grid) {
      const Settings settings = exact_.final_settings(scenario);
      if (can_estimate(settings)) nurseries.emplace_back(settings.at("s"));
    }
    const Outcome& current = exact_.current_outcome();
    const bool counts = exact_.current().model == &model_ && can_estimate(current.settings);
    if (counts) sampled.push_back(nursery_of(current));
    std::vector<Outcome> samples = samples_at(missing_samples(geometry(), nurseries, sampled));
    if (counts) samples.push_back(current);
    return samples;
  }

  std::vector<Outcome> samples_at(std::span<const Words> nurseries) {
    std::vector<Outcome> samples(nurseries.size());
    for_each_index(samples.size(), [&](std::size_t i) {
      Scenario scenario{&model_, {{"s", nurseries[i].count}}};
      if (setting_named(model_.settings, "a") != nullptr) scenario.pinned["a"] = ordinal(Fit::best);
      samples[i] = exact_.outcome(scenario);
    });
    return samples;
  }

  // `nursery` is the size in force for most of the run.
  [[nodiscard]] Replayed run(const Pricer& pricer, const Scenario& scenario, Words nursery) const {
    const Rates rates(samples_, nursery, geometry());
    const WorkPrices seconds =
        rates.seconds_per_unit([&](const Ledger& it) { return pricer.seconds(model_, it); });
    TallyMeter meter(seconds, pricer.scale());
    LiveSettings live = pricer.trace().starting_settings(scenario);

    Replayed estimate;
    Outcome& outcome = estimate.outcome;
    outcome.statistics = run_(*summary_, rates.texture(), meter, live);
    outcome.settings = live.values();
    outcome.set_by_program = live.set_by_program();
    for (std::size_t kind = 0; kind < collection_kinds; ++kind) {
      outcome.accounts.collections[kind] = rates.collector(meter.of_collections(kind));
    }
    outcome.accounts.mutator = rates.mutator(meter.of_mutator());
    estimate.pauses.max_seconds = meter.pause_at(1);
    estimate.pauses.p99_seconds = meter.pause_at(0.99);
    estimate.pauses.delay_seconds = meter.delay(
        running_seconds(pricer.trace().summary().ending, pricer.scale().mutator_seconds));
    return estimate;
  }

  const Model& model_;
  ExactEngine& exact_;
  YoungWeakness weakness_;
  SummaryRun run_;
  const Summary* summary_ = nullptr;
  std::vector<Outcome> samples_;  // by the nursery's size
};

template <class Heap, template <class, class> class Policy, class Rules>
SummaryRun run_with(Rules rules) {
  return [rules](const Summary& summary, Texture texture, TallyMeter& meter, LiveSettings& live) {
    return run_over_summary<Heap, Policy<TallyMeter, Heap>>(summary, texture, meter, live, rules);
  };
}

template <class Heap, template <class, class> class Policy, class Rules>
SteadyState steady_with(YoungWeakness weakness, SettingSpecs specs, Rules rules) {
  return {weakness, [=](const Summary& fullest, const Settings& settings) {
            const WorkPrices unpriced{};
            const Scale unscaled;
            TallyMeter meter(unpriced, unscaled);
            LiveSettings live(specs, {}, settings);
            return steady_old_heap<Heap, Policy<TallyMeter, Heap>>(fullest, meter, live, rules);
          }};
}

}  // namespace

SteadyState steady_state(Ocaml4Rules rules) {
  return steady_with<Ocaml4SummaryHeap<TallyMeter>, Ocaml4Policy>(YoungWeakness::cleared,
                                                                  ocaml4_setting_specs(), rules);
}

SteadyState steady_state(Ocaml5Rules rules) {
  return steady_with<Ocaml5SummaryHeap<TallyMeter>, Ocaml5Policy>(rules.weakness,
                                                                  ocaml5_setting_specs(), rules);
}

std::unique_ptr<Engine> summary_engine(const Model& model, ExactEngine& exact, Ocaml4Rules rules) {
  return std::make_unique<SummaryEngine>(
      model, exact, YoungWeakness::cleared,
      run_with<Ocaml4SummaryHeap<TallyMeter>, Ocaml4Policy>(rules));
}

std::unique_ptr<Engine> summary_engine(const Model& model, ExactEngine& exact, Ocaml5Rules rules) {
  return std::make_unique<SummaryEngine>(
      model, exact, rules.weakness, run_with<Ocaml5SummaryHeap<TallyMeter>, Ocaml5Policy>(rules));
}

}  // namespace gcsim::ocaml

#include "sim/engines/thinned_engine.hpp"

#include "heap/lifetimes/thinning.hpp"
#include "sim/engines/cacheless_engine.hpp"
#include "sim/engines/exact_engine.hpp"
#include "sim/engines/saved_work.hpp"

namespace gcsim {
namespace {

constexpr std::uint64_t sample_size = 50'000;

// A sampled block stands for many objects, so their prices go to its words.
PredictionOptions priced_by_the_word(Profile profile, const Model& model,
                                     const TraceEnding& ending) {
  using enum Work;
  WorkPrices& prices =
      profile.families.at(std::string(model.family.costs)).cycles_without_cache.work;
  const auto fold = [&](Work into, const char* amount, std::initializer_list<Work> units) {
    for (const Work unit : units)
      prices[ordinal(into)] += ending.recorder.at(amount) * std::exchange(prices[ordinal(unit)], 0);
  };
  fold(promoted_word, "objects", {promoted_object});
  fold(promoted_word, "slots", {promoted_field});
  fold(promoted_word, "pointers", {young_pointer});
  fold(marked_word, "objects", {marked_object, compacted_block});
  fold(marked_word, "slots", {marked_field, compacted_field});
  fold(marked_word, "pointers", {marked_pointer});
  for (const Work unit : {minor_root, major_root, remembered_slot, dirty_card, tenured_object})
    prices[ordinal(unit)] = 0;
  return {std::move(profile), false};
}

// Objects take about 32 bytes. A block must stay small beside any survivor space.
Bytes thinning_grain(const TraceFile& trace) {
  return std::clamp(Bytes{32} * (trace.summary().objects / sample_size), Bytes{64},
                    Bytes{16 << 10});
}

// A sample of lifetimes tells neither which strings are shared nor what owns native memory.
bool needs_whole_graph(const Statistics& it) {
  return it.deduplicated + it.peak_off_heap > it.peak_resident / 10;
}

class ThinnedEngine final : public Engine {
 public:
  ThinnedEngine(const Model& model, ExactEngine& exact) : model_(model), exact_(exact) {}

  // Times are scaled to a prediction for the whole trace.
  void prepare(std::span<const Scenario> grid) override {
    if (needs_whole_graph(exact_.current_outcome().statistics))
      return (fallback_ = cacheless_engine(model_, exact_))->prepare(grid);
    const Trace& whole = exact_.trace();
    const auto sample =
        exact_.saved().derived_trace("thinned", [&](const std::filesystem::path& path) {
          find_lifetimes(whole, {.as_recorded = true},
                         {thinner(whole, path, thinning_grain(whole)).get()});
        });
    if (!sample) return (fallback_ = cacheless_engine(model_, exact_))->prepare(grid);
    trace_.emplace(TraceFile(*sample), whole.model());
    pricer_.emplace(*trace_,
                    priced_by_the_word(exact_.options().profile, model_, trace_->summary().ending));
    const Scenario plain{&model_};
    const Result exact = exact_.pricer().price_by_scale(plain, {exact_.outcome(plain), {}});
    is_matched_ = !exact.out_of_memory;
    if (!is_matched_) return;
    const Scenario same{&model_, exact.settings};
    pricer_->scale_to_match(model_, pricer_->price_by_scale(same, pricer_->run(same)), exact);
  }

  Result estimate(const Scenario& scenario) override {
    if (fallback_) return fallback_->estimate(scenario);
    Result result = pricer_->price_by_scale(scenario, pricer_->run(scenario));
    result.engine = Result::Engine::fast;
    result.work_units.clear();
    result.counts.lost_references.reset();
    return result;
  }
  [[nodiscard]] bool has_rough_prices() const override { return fallback_ != nullptr; }
  [[nodiscard]] bool follows_a_replay() const override { return is_matched_; }

 private:
  const Model& model_;
  ExactEngine& exact_;
  std::optional<Trace> trace_;
  std::optional<Pricer> pricer_;
  std::unique_ptr<Engine> fallback_;
  bool is_matched_ = false;
};

}  // namespace

std::unique_ptr<Engine> thinned_engine(const Model& model, ExactEngine& exact) {
  const std::uint64_t most_unsampled = (exact.options().is_for_search ? 2 : 10) * sample_size;
  if (exact.trace().summary().objects <= most_unsampled) return cacheless_engine(model, exact);
  return std::make_unique<ThinnedEngine>(model, exact);
}

}  // namespace gcsim

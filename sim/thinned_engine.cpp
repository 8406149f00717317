#include "sim/thinned_engine.hpp"

namespace gcsim {
namespace {

constexpr std::uint64_t sample_size = 50'000;

// A sampled block stands for many objects, so their prices go to its words.
PredictionOptions priced_by_the_word(Profile profile, const TraceEnding& ending) {
  using enum Work;
  WorkPrices& prices = profile.families.at("hotspot").cycles_without_cache.work;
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

}  // namespace

bool is_worth_thinning(const Model& model, const TraceFile& trace) {
  return model.family.platform == Platform::hotspot && trace.summary().objects > 10 * sample_size;
}

// Objects take about 32 bytes. A block must stay small beside any survivor space.
Bytes thinning_grain(const TraceFile& trace) {
  return std::clamp(Bytes{32} * (trace.summary().objects / sample_size), Bytes{64},
                    Bytes{16 << 10});
}

ThinnedEngine::ThinnedEngine(const std::filesystem::path& thinned, const Predictor& whole,
                             const Result& exact)
    : trace_(thinned),
      predictor_(trace_, priced_by_the_word(whole.options().profile, trace_.summary().ending)),
      whole_(whole) {
  if (!exact.out_of_memory) predictor_.scale_to(exact);
}

Result ThinnedEngine::estimate(const Scenario& scenario) const {
  Result result = predictor_.predict(scenario);
  result.engine = "fast";
  result.work_units.clear();
  result.counts.lost_references.reset();
  add_error_ranges(result, whole_.scale());
  return result;
}

}  // namespace gcsim

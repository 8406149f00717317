#include "runtimes/ocaml/models.hpp"

#include "runtimes/ocaml/common/collector.hpp"
#include "runtimes/ocaml/fast/summary_engine.hpp"
#include "runtimes/ocaml/v5/heap.hpp"

namespace gcsim::ocaml {
namespace {

template <class M>
using Ocaml5 = OcamlCollector<Ocaml5Heap<M>, Ocaml5Policy<M, Ocaml5Heap<M>>>;

// runtime/caml/sizeclasses.h. No block is one word long.
constexpr std::array<std::uint8_t, 31> slots_of_5_1{2,  3,  4,  5,  6,  7,  8,   9,   10, 12, 14,
                                                    16, 18, 20, 23, 26, 29, 33,  37,  42, 47, 53,
                                                    59, 65, 73, 81, 89, 99, 108, 118, 128};
constexpr std::array<std::uint8_t, 31> slots_of_5_2{2,  3,  4,  5,  6,  7,  8,   10,  12, 14, 16,
                                                    17, 19, 22, 25, 28, 32, 33,  37,  42, 47, 53,
                                                    59, 65, 73, 81, 89, 99, 108, 118, 128};

constexpr Ocaml5Rules rules_of_5_3{.pacing = pacing_of_5_3,
                                   .slot_sizes = slots_of_5_2,
                                   .compacts = true,
                                   .charges_channels = false};
constexpr Ocaml5Rules rules_of_5_4 = [] {
  Ocaml5Rules rules = rules_of_5_3;
  rules.weakness = YoungWeakness::data_promoted;
  rules.has_ramps = true;
  return rules;
}();
constexpr Ocaml5Rules rules_of_5_5 = [] {
  Ocaml5Rules rules = rules_of_5_4;
  rules.idles = true;
  return rules;
}();

}  // namespace

std::vector<Model> models_of_version_5(const Family& family) {
  const auto model = [&](std::string_view name, const char* help, bool validated,
                         Ocaml5Rules rules) {
    Model made{
        name,
        family,
        ocaml5_setting_specs(),
        help,
        validated,
        [rules](AnyMeter meter, LiveSettings& live, Mapping mapping) {
          return instantiate<Ocaml5>(meter, live, rules, mapping);
        },
        [rules](const Model& it, ExactEngine& exact) { return summary_engine(it, exact, rules); }};
    made.steady_state = steady_state(rules);
    return made;
  };
  return {
      model("ocaml-5.1", "as 5.2, with other size classes and no compaction (not validated)", false,
            {.pacing = pacing_of_5_1,
             .slot_sizes = slots_of_5_1,
             .compacts = false,
             .charges_channels = true}),
      model("ocaml-5.2", "as 5.3, but promotion too brings a slice forward (not validated)", false,
            {.pacing = pacing_of_5_1,
             .slot_sizes = slots_of_5_2,
             .compacts = true,
             .charges_channels = false}),
      model("ocaml-5.3", "a copying minor heap over lazily swept pools, for each domain", true,
            rules_of_5_3),
      model("ocaml-5.4", "as 5.3, but young weak keys die young, and it has Gc.ramp_up", true,
            rules_of_5_4),
      model("ocaml-5.5", "as 5.4, but a cycle sweeps, and idles in a small heap, before it marks",
            true, rules_of_5_5),
  };
}

}  // namespace gcsim::ocaml

#include "heap/models.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "heap/ocaml4_settings.hpp"
#include "heap/ocaml5_settings.hpp"
#include "heap/plans/list.hpp"
#include "heap/suggestion.hpp"
#include "traces/error.hpp"

namespace gcsim {

namespace {

std::vector<Model> ocaml_models() {
  static const std::vector<std::string> grid{"s=32k..8M:17",
                                             "o=40,50,60,80,100,120,160,200,250,300"};
  static const std::vector<ValidatedRange> validated{{"s", 32 << 10, 8 << 20}, {"o", 40, 300}};
  static const Family ocaml4{"ocaml-4", Platform::ocaml, "ocaml-4",
                             grid,      validated,       activity_names};
  static const Family ocaml5{"ocaml-5",
                             Platform::ocaml,
                             "ocaml-5",
                             grid,
                             validated,
                             {"mutator", "caml_modify", "caml_do_local_roots", "oldify_one",
                              "caml_shared_try_alloc", "do_some_marking", "caml_page_table_lookup",
                              "ephe_sweep", "pool_sweep", "caml_compact_heap", "page_faults"},
                             YoungWeakness::promoted};
  // runtime/caml/sizeclasses.h. No block is one word long.
  static constexpr std::array<std::uint8_t, 31> slots_of_5_1{
      2,  3,  4,  5,  6,  7,  8,  9,  10, 12, 14, 16, 18,  20,  23, 26,
      29, 33, 37, 42, 47, 53, 59, 65, 73, 81, 89, 99, 108, 118, 128};
  static constexpr std::array<std::uint8_t, 31> slots_of_5_2{
      2,  3,  4,  5,  6,  7,  8,  10, 12, 14, 16, 17, 19,  22,  25, 28,
      32, 33, 37, 42, 47, 53, 59, 65, 73, 81, 89, 99, 108, 118, 128};

  return {
      {"ocaml-4.13", ocaml4, ocaml4_setting_specs(),
       "a copying minor heap over an incremental mark-and-sweep major heap", true,
       Ocaml4Rules{MarkLoop::depth_first}},
      {"ocaml-4.14", ocaml4, ocaml4_setting_specs(), "the same, with a prefetching mark loop", true,
       Ocaml4Rules{MarkLoop::prefetching}},
      {"ocaml-5.1", ocaml5, ocaml5_setting_specs(),
       "as 5.2, with other size classes and no compaction (not validated)", false,
       Ocaml5Rules{.pacing = pacing_of_5_1,
                   .slot_sizes = slots_of_5_1,
                   .compacts = false,
                   .charges_channels = true}},
      {"ocaml-5.2", ocaml5, ocaml5_setting_specs(),
       "as 5.3, but promotion too brings a slice forward (not validated)", false,
       Ocaml5Rules{.pacing = pacing_of_5_1,
                   .slot_sizes = slots_of_5_2,
                   .compacts = true,
                   .charges_channels = false}},
      {"ocaml-5.3", ocaml5, ocaml5_setting_specs(),
       "a copying minor heap over lazily swept pools, with one domain", true,
       Ocaml5Rules{.pacing = pacing_of_5_3,
                   .slot_sizes = slots_of_5_2,
                   .compacts = true,
                   .charges_channels = false}},
  };
}

Model model_of_plan(std::string_view name, SettingSpecs settings, std::string_view help) {
  static const Family hotspot{
      "hotspot",
      Platform::hotspot,
      "hotspot",
      {"Xmn=4M..256M:13", "SurvivorRatio=2,8", "MaxTenuringThreshold=1,15"},
      {{"Xmn", 8 << 20, 128 << 20}, {"SurvivorRatio", 8, 8}, {"MaxTenuringThreshold", 15, 15}},
      {"mutator", "card_mark", "process_roots", "copy_to_survivor_space", "allocate",
       "mark_sweep_phase1", "page_table", "process_references", "prepare_for_compaction",
       "adjust_and_compact", "page_faults"}};
  static const Family mmtk{"mmtk",
                           Platform::mmtk,
                           "hotspot",
                           {"heap=1.5x..6x:7"},
                           {},
                           {"mutator", "write_barrier", "roots", "copy", "allocate", "mark",
                            "page_table", "weak_references", "sweep", "compact", "page_faults"}};
  const PlanRules rules{name};
  if (name.starts_with(hotspot.name))
    return {name, hotspot, settings, std::string(help), true, rules, "hotspot-17"};
  return {name, mmtk, settings, fmt::format("{} (checked by invariants only)", help), false, rules};
}

}  // namespace

std::span<const Model> models() {
  static const std::vector<Model> all = [] {
    std::vector<Model> list = ocaml_models();
    std::apply(
        [&](const auto&... plans) {
          (list.push_back(model_of_plan(plans.name, plans.settings(), plans.help)), ...);
        },
        plan_list);
    return list;
  }();
  return all;
}

const Model& find_model(std::string_view name) {
  std::vector<std::string_view> known;
  for (const Model& model : models()) {
    if (model.name == name) return model;
    known.push_back(model.name);
  }
  throw UsageError("unknown model '{}'{}: there are {}", name, suggestion(name, known),
                   fmt::join(known, ", "));
}

const Model& nearest_model(std::string_view runtime) {
  const Model* nearest = &models().front();
  for (const Model& model : models()) {
    if (model.name == runtime) return model;
    if (runtime.starts_with(model.family.name)) nearest = &model;
  }
  return *nearest;
}

const Model* model_of_measured(std::string_view name) {
  const Model& nearest = nearest_model(name);
  const bool later =
      nearest.family.platform == Platform::ocaml && name.starts_with(nearest.family.name);
  return later || name == nearest.name ? &nearest : nullptr;
}

LiveSettings starting_settings(const Model& model, const TraceHeader& header, Settings pinned) {
  Settings chosen = header.settings;
  for (const SettingSpec& spec : default_model(header).settings) {
    const auto found = chosen.find(spec.name);
    if (found != chosen.end() && found->second == spec.fallback) chosen.erase(found);
  }
  return {model.settings, chosen, std::move(pinned)};
}

}  // namespace gcsim

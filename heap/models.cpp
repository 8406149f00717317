#include "heap/models.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "heap/ocaml4_settings.hpp"
#include "heap/ocaml5_settings.hpp"
#include "traces/error.hpp"

namespace gcsim {

std::span<const Model> models() {
  static const std::vector<std::string> ocaml_grid{"s=32k..8M:17",
                                                   "o=40,50,60,80,100,120,160,200,250,300"};
  static const Family ocaml4{"ocaml-4", ocaml4_setting_specs(), ocaml_grid, activity_names,
                             YoungWeakness::cleared};
  static const Family ocaml5{"ocaml-5",
                             ocaml5_setting_specs(),
                             ocaml_grid,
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

  static const std::vector<Model> all{
      {"ocaml-4.13", ocaml4, "a copying minor heap over an incremental mark-and-sweep major heap",
       true, Ocaml4Rules{MarkLoop::depth_first}},
      {"ocaml-4.14", ocaml4, "the same, with a prefetching mark loop", true,
       Ocaml4Rules{MarkLoop::prefetching}},
      {"ocaml-5.1", ocaml5, "as 5.2, with other size classes and no compaction (not validated)",
       false,
       Ocaml5Rules{.pacing = pacing_of_5_1,
                   .slot_sizes = slots_of_5_1,
                   .compacts = false,
                   .charges_channels = true}},
      {"ocaml-5.2", ocaml5, "as 5.3, but promotion too brings a slice forward (not validated)",
       false,
       Ocaml5Rules{.pacing = pacing_of_5_1,
                   .slot_sizes = slots_of_5_2,
                   .compacts = true,
                   .charges_channels = false}},
      {"ocaml-5.3", ocaml5, "a copying minor heap over lazily swept pools, with one domain", true,
       Ocaml5Rules{.pacing = pacing_of_5_3,
                   .slot_sizes = slots_of_5_2,
                   .compacts = true,
                   .charges_channels = false}},
  };
  return all;
}

const Model& find_model(std::string_view name) {
  std::vector<std::string_view> known;
  for (const Model& model : models()) {
    if (model.name == name) return model;
    known.push_back(model.name);
  }
  throw UsageError("unknown model '{}': there are {}", name, fmt::join(known, ", "));
}

const Model& nearest_model(std::string_view runtime) {
  const Model* nearest = &models().front();
  for (const Model& model : models()) {
    if (model.name == runtime) return model;
    if (runtime.starts_with(model.family.name)) nearest = &model;
  }
  return *nearest;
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

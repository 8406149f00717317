#include "heap/models.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "heap/ocaml4_settings.hpp"
#include "traces/error.hpp"

namespace gcsim {

std::span<const Model> models() {
  static const std::vector<std::string> ocaml_grid{"s=32k..8M:17",
                                                   "o=40,50,60,80,100,120,160,200,250,300"};
  static const std::vector<Model> all{
      {"ocaml-4.13", "ocaml-4",
       "a copying minor heap over an incremental mark-and-sweep major heap", ocaml4_setting_specs(),
       ocaml_grid, MarkLoop::depth_first},
      {"ocaml-4.14", "ocaml-4", "the same, with a prefetching mark loop", ocaml4_setting_specs(),
       ocaml_grid, MarkLoop::prefetching},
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

const Model& default_model(const TraceHeader& header) {
  const std::span<const Model> all = models();
  const auto found = std::ranges::find(all, header.runtime, &Model::name);
  return found == all.end() ? all.front() : *found;
}

}  // namespace gcsim

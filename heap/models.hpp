// The list of collectors that gcsim models.
#pragma once

#include <span>
#include <string_view>

#include <variant>

#include "heap/generations.hpp"
#include "heap/ocaml5_pacing.hpp"
#include "heap/settings.hpp"
#include "heap/work.hpp"

namespace gcsim {

enum class MarkLoop : std::uint8_t { depth_first, prefetching };

struct Ocaml4Rules {
  MarkLoop mark_loop;
};

struct Ocaml5Rules {
  Ocaml5Pacing pacing;
  std::span<const std::uint8_t> slot_sizes;  // of the pools, in words
  bool compacts;
  bool charges_channels;  // for their buffers, as off-heap memory
};

// Runtimes whose collectors share their code, and so their costs in a machine profile.
struct Family {
  std::string_view name;
  SettingSpecs settings;
  std::vector<std::string> default_grid;  // as --vary takes it
  std::array<std::string_view, activities> profiler_names;
  YoungWeakness weakness;
};

struct Model {
  std::string_view name;
  const Family& family;
  std::string_view help;
  bool validated;
  std::variant<Ocaml4Rules, Ocaml5Rules> rules;
  SettingSpecs settings = family.settings;
};

std::span<const Model> models();
// Throws UsageError.
const Model& find_model(std::string_view name);
// The model of that runtime, or else the last of its family, or else the first of all.
const Model& nearest_model(std::string_view runtime);
inline const Model& default_model(const TraceHeader& header) {
  return nearest_model(header.runtime);
}

// The settings that a trace's program starts with under `model`. Defaults of the recorded runtime
// give way to the model's own.
LiveSettings starting_settings(const Model& model, const TraceHeader& header, Settings pinned);

}  // namespace gcsim

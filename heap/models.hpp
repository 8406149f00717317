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

// An entry of plans/list.hpp.
struct PlanRules {
  std::string_view name;
};

// Whose collectors they are, which decides how settings are spelled for a real run.
enum class Platform : std::uint8_t { ocaml, hotspot, mmtk };

// The span of a validation grid.
struct ValidatedRange {
  std::string_view setting;
  std::uint64_t min;
  std::uint64_t max;
};

// Collectors that share their code.
struct Family {
  std::string_view name;
  Platform platform;
  std::string_view costs;                 // the family whose prices it takes in a machine profile
  std::vector<std::string> default_grid;  // as --vary takes it
  std::vector<ValidatedRange> validated;
  std::array<std::string_view, activities> profiler_names;
  YoungWeakness weakness = YoungWeakness::cleared;
};

struct Model {
  std::string_view name;
  const Family& family;
  SettingSpecs settings;
  std::string help;
  bool validated;
  std::variant<Ocaml4Rules, Ocaml5Rules, PlanRules> rules;
  std::string_view runtime = name;  // as a trace's header names it

  [[nodiscard]] bool is_plan() const { return std::holds_alternative<PlanRules>(rules); }
};

std::span<const Model> models();
// Throws UsageError.
const Model& find_model(std::string_view name);
// The model of that runtime, or else the last of its family, or else the first of all.
const Model& nearest_model(std::string_view runtime);
// Of a measurement. A later OCaml has the nearest model, and another JVM collector has none.
const Model* model_of_measured(std::string_view name);
inline const Model& default_model(const TraceHeader& header) {
  return nearest_model(header.runtime);
}

// The settings that a trace's program starts with under `model`. Defaults of the recorded runtime
// give way to the model's own.
LiveSettings starting_settings(const Model& model, const TraceHeader& header, Settings pinned);

}  // namespace gcsim

// A collector that gcsim models, and a trace together with the model of the run that it recorded.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <variant>

#include "heap/collector.hpp"
#include "heap/settings.hpp"
#include "sim/meters.hpp"
#include "traces/binary/reader.hpp"

namespace gcsim {

class Engine;
class ExactEngine;
class Runtime;
struct Summary;
enum class YoungWeakness : std::uint8_t;

// The span of a validation grid.
struct ValidatedRange {
  std::string_view setting;
  std::uint64_t min;
  std::uint64_t max;
};

// Collectors that share their code. A trace whose runtime begins with the family's name takes its
// last model, unless one has that very name.
struct Family {
  std::string_view name;
  const Runtime& runtime;
  std::string_view costs;                 // the family whose prices it takes in a machine profile
  std::vector<std::string> default_grid;  // as --vary takes it
  std::vector<ValidatedRange> validated;
  std::array<std::string_view, activities> profiler_names;
};

using AnyMeter = std::variant<WorkMeter*, CacheMeter*>;

// Of a collector whose heap grows with its garbage until a cycle frees as much as it lets in.
struct SteadyState {
  YoungWeakness weakness;  // of the summary
  // What is then resident of it. See Summary::at_its_fullest.
  std::function<Bytes(const Summary& fullest, const Settings&)> old_heap;
};

struct Model {
  std::string_view name;
  const Family& family;
  SettingSpecs settings;
  std::string help;
  bool validated;
  std::function<std::unique_ptr<Collector>(AnyMeter, LiveSettings&, Mapping)> make_collector;
  // For a sweep of the trace that the exact engine has.
  std::function<std::unique_ptr<Engine>(const Model&, ExactEngine&)> make_fast_engine;
  std::string_view recorded_as = name;  // how a trace's runtime begins
  bool asks_clock = false;
  // Adds the settings that these pinned ones bring with them.
  Settings (*with_implied)(Settings pinned) = [](Settings pinned) { return pinned; };
  std::optional<SteadyState> steady_state{};

  // If not, it only names a collector for real runs.
  [[nodiscard]] bool can_replay() const { return make_collector != nullptr; }
  [[nodiscard]] const Runtime& runtime() const { return family.runtime; }
};

// A collector is compiled once for each meter.
template <template <class> class Kind, class... Arguments>
std::unique_ptr<Collector> instantiate(AnyMeter meter, Arguments&&... arguments) {
  return std::visit(
      [&]<class M>(M* it) -> std::unique_ptr<Collector> {
        return std::make_unique<Kind<M>>(*it, arguments...);
      },
      meter);
}

struct Scenario {
  const Model* model;
  Settings pinned{};
  std::size_t slices = 0;  // of allocation, to report in place of the marked phases
};

// Of an item NAME=NUMBER among a trace's options.
std::optional<std::uint64_t> option_value(std::string_view options, std::string_view name);

class Trace : public TraceFile {
 public:
  Trace(TraceFile file, const Model& model) : TraceFile(std::move(file)), model_(model) {}

  [[nodiscard]] const Model& model() const { return model_; }
  // The user's own collector, if `model` only stands in for it.
  [[nodiscard]] std::string unmodelled_collector() const;
  [[nodiscard]] bool is_of_runtime(const Model& other) const {
    return header().runtime.starts_with(other.recorded_as);
  }

  // What the program starts with. The recorded runtime's defaults give way to the model's own,
  // unless the user asked for that very value.
  [[nodiscard]] LiveSettings starting_settings(const Scenario& scenario) const {
    Settings chosen = header().settings;
    for (const SettingSpec& spec : model_.settings) {
      const auto found = chosen.find(spec.name);
      if (found != chosen.end() && found->second == spec.fallback &&
          !option_value(summary().ending.options, spec.name))
        chosen.erase(found);
    }
    return {scenario.model->settings, chosen, scenario.model->with_implied(scenario.pinned)};
  }

 private:
  const Model& model_;
};

}  // namespace gcsim

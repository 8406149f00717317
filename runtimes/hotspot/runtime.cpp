#include "runtimes/hotspot/runtime.hpp"

#include <fmt/format.h>

#include "runtimes/hotspot/advice.hpp"
#include "runtimes/hotspot/arguments.hpp"
#include "runtimes/hotspot/common/flag_classes.hpp"
#include "runtimes/hotspot/common/settings.hpp"
#include "runtimes/hotspot/models.hpp"
#include "runtimes/hotspot/real_runtime.hpp"
#include "runtimes/hotspot/rivals.hpp"
#include "runtimes/hotspot/start_up.hpp"
#include "traces/error.hpp"

namespace gcsim::hotspot {
namespace {

constexpr WarningKind young_starts_smaller{
    "young_starts_smaller",
    "Xms leaves no room for Xmn, so the young generation starts smaller, and may stay so"};
constexpr WarningKind wide_heap_objects{"wide_heap_objects",
                                        "objects are larger in a heap of 32 GiB or more, so this "
                                        "holds only if the program was recorded with such a heap"};

// An older trace does not say.
std::size_t collector_in(const TraceHeader& header) {
  const auto found = header.settings.find("collector");
  return found == header.settings.end() ? 0 : std::min(found->second, collector_names.size() - 1);
}

// What the trace lacks, since it is only recorded where the JVM's own flags call for it.
void check_is_recorded(const Settings& recorded, const Settings& wanted) {
  const auto value = [](const Settings& settings, const char* name) -> std::uint64_t {
    return settings.contains(name) ? settings.at(name) : 0;
  };
  if (value(wanted, "UseStringDeduplication") > value(recorded, "UseStringDeduplication"))
    throw Error(
        "the trace does not tell which strings are equal. Record the program with "
        "-XX:+UseStringDeduplication");
  if (value(overlaid(recorded, wanted), "MetaspaceSize") < value(recorded, "MetaspaceSize"))
    throw Error(
        "the trace lacks the collections of a lower MetaspaceSize. Record the program with that");
}

class Hotspot final : public Runtime {
 public:
  [[nodiscard]] std::span<const Model> models() const override { return models_; }
  [[nodiscard]] const RealRuntime* real() const override { return &real_runtime(); }
  void reveal_arguments(SplitCommand& command) const override { reveal_java_arguments(command); }

  [[nodiscard]] const Model* recorded_model(const TraceHeader& header) const override {
    return &models_[collector_in(header) < models_.size() ? collector_in(header) : 0];
  }
  [[nodiscard]] std::string unmodelled_collector(const TraceHeader& header) const override {
    if (collector_in(header) < models_.size()) return "";
    return fmt::format("hotspot-{}", collector_names[collector_in(header)]);
  }

  void check_is_modelled(const TraceHeader& header, const Scenario& scenario) const override {
    const Model& model = *scenario.model;
    if (!header.runtime.starts_with(model.recorded_as)) return;
    for (const auto& [name, value] : header.settings) {
      if (const SettingSpec* spec = setting_named(model.settings, name);
          spec != nullptr && value > spec->max) {
        throw Error("the program ran with {}={}, and {} models at most {}", name,
                    format_setting_value(*spec, value), model.name,
                    format_setting_value(*spec, spec->max));
      }
    }
    check_is_recorded(header.settings, scenario.pinned);
  }

  [[nodiscard]] std::vector<std::string> unmodelled_settings(const TraceHeader& header,
                                                             const Model& model) const override {
    std::vector<std::string> names;
    for (const auto& [name, value] : header.settings) {
      if (is_unmodelled(collector_of(model), name, value)) names.push_back(name);
    }
    return names;
  }
  [[nodiscard]] OtherFlags other_flags(const Model& model) const override {
    using flag_classes::without_effect;
    return {{without_effect.begin(), without_effect.end()},
            unmodelled_patterns(collector_of(model))};
  }

  void add_memory(const Outcome& outcome, Result& result) const override {
    Runtime::add_memory(outcome, result);
    result.memory.heap_limit_bytes = outcome.settings.at("Xmx");
    if (const Bytes size = outcome.statistics.peak_off_heap; size > Bytes{})
      result.memory.peak_off_heap_bytes = size.real();
    if (const Bytes size = outcome.statistics.deduplicated; size > Bytes{})
      result.memory.deduplicated_bytes = size.real();
  }

  [[nodiscard]] bool lacks_cleaners_writes() const override { return true; }

  // Its collector also scans classes and compiled code, which no trace holds.
  [[nodiscard]] ErrorRange error_range(bool /*cache_model*/) const override { return {2.4, 1.2}; }

  // The most that tests/validation/recordings.py has found, rounded up.
  [[nodiscard]] double recording_spread() const override { return 0.025; }

  [[nodiscard]] Warnings caveats(const Model& model, const Settings& settings) const override {
    Warnings all;
    if (settings.at("Xmn") >= settings.at("Xms") && model.name != "hotspot-g1")
      all.push_back(young_starts_smaller());
    if (settings.at("Xmx") >= wide_heap) all.push_back(wide_heap_objects());
    return all;
  }

  [[nodiscard]] std::optional<Settings> startable(const Settings& current,
                                                  Settings pinned) const override {
    return consistent_flags(current, std::move(pinned));
  }
  [[nodiscard]] PasteLines lines_for(const Scenario& scenario, const Usage& usage) const override {
    return jvm_lines(scenario, usage);
  }
  [[nodiscard]] std::vector<const Model*> alternatives(const Model& model) const override {
    std::vector<const Model*> all{&model};
    for (const Model& other : models_) {
      if (&other != &model) all.push_back(&other);
    }
    return all;
  }
  [[nodiscard]] std::vector<std::string> default_grid(const Model& model, const TraceHeader& header,
                                                      bool saves_memory) const override {
    const auto most = header.settings.find("Xmx");
    if (!saves_memory || most == header.settings.end()) return model.family.default_grid;
    return {heap_sizes_up_to(most->second), "Xmn=0,8M,16M,32M,64M,128M"};
  }
  [[nodiscard]] std::vector<std::string> search_space(const Result& current,
                                                      bool saves_memory) const override {
    return sizes_to_search(current, saves_memory);
  }
  [[nodiscard]] std::vector<Scenario> concurrent_rivals(const Usage& usage, const Result& run,
                                                        const HeapNeeds& needs) const override {
    return sized_rivals(rivals_, usage, run, needs);
  }
  void foresee_memory(Result& run, const HeapNeeds& needs) const override {
    foresee_rivals_memory(run, needs);
  }

 private:
  [[nodiscard]] Family family(std::string_view name, std::vector<std::string> grid,
                              std::vector<ValidatedRange> validated, std::string_view copying,
                              std::string_view marking) const {
    return {name,
            *this,
            name,
            std::move(grid),
            std::move(validated),
            {"mutator", "card_mark", "process_roots", copying, "allocate", marking, "page_table",
             "process_references", "prepare_for_compaction", "adjust_and_compact", "page_faults",
             "stop_the_world"}};
  }

  std::array<Family, 3> families_{
      family(
          "hotspot",
          {"Xmn=4M,6M,8M,12M,16M,24M,32M,48M,64M,96M,128M,192M,256M", "SurvivorRatio=2,8",
           "MaxTenuringThreshold=1,15"},
          {{"Xmn", 8 << 20, 128 << 20}, {"SurvivorRatio", 2, 8}, {"MaxTenuringThreshold", 1, 15}},
          "copy_to_survivor_space", "mark_sweep_phase1"),
      family("hotspot-parallel", {"Xmn=0,16M..512M", "GCTimeRatio=9,99"},
             {{"ActiveProcessorCount", 1, 2}}, "copy_to_survivor_space", "marking_phase"),
      family("hotspot-g1", {"Xmn=0,16M..512M", "MaxGCPauseMillis=20,200"},
             {{"ActiveProcessorCount", 1, 2}}, "do_copy_to_survivor_space", "do_marking_step")};
  std::vector<Model> models_ = models_of(families_);
  std::vector<Model> rivals_ = rivals_of(families_[0]);
};

}  // namespace

const Runtime& runtime() {
  static const Hotspot instance;
  return instance;
}

}  // namespace gcsim::hotspot

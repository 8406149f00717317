#include "runtimes/hotspot/runtime.hpp"

#include "runtimes/hotspot/advice.hpp"
#include "runtimes/hotspot/models.hpp"
#include "runtimes/hotspot/real_runtime.hpp"

namespace gcsim::hotspot {
namespace {

class Hotspot final : public Runtime {
 public:
  [[nodiscard]] std::span<const Model> models() const override { return models_; }
  [[nodiscard]] const RealRuntime* real() const override { return &real_runtime(); }

  [[nodiscard]] bool lacks_cleaners_writes() const override { return true; }

  // Its collector also scans classes and compiled code, which no trace holds.
  [[nodiscard]] ErrorRange error_range(Evidence evidence, bool /*cache_model*/) const override {
    return {evidence == Evidence::baseline ? 1.5 : 2.4, 1.2};
  }

  // The JIT compilers take more or less from run to run.
  [[nodiscard]] double memory_spread() const override { return 0.06; }

  [[nodiscard]] std::vector<std::string> caveats(const Model& /*model*/,
                                                 const Settings& settings) const override {
    if (settings.at("Xmn") < settings.at("Xms")) return {};
    return {"Xms leaves no room for Xmn, so the young generation starts smaller, and may stay so"};
  }

  [[nodiscard]] std::optional<Settings> startable(const Settings& current,
                                                  Settings pinned) const override {
    return consistent_flags(current, std::move(pinned));
  }
  [[nodiscard]] PasteLines lines_for(const Scenario& scenario, const Usage& usage) const override {
    return jvm_lines(scenario, usage);
  }
  [[nodiscard]] std::vector<std::string> search_space(const Result& current) const override {
    return sizes_to_search(current);
  }

 private:
  Family family_{
      "hotspot",
      *this,
      "hotspot",
      {"Xmn=4M,6M,8M,12M,16M,24M,32M,48M,64M,96M,128M,192M,256M", "SurvivorRatio=2,8",
       "MaxTenuringThreshold=1,15"},
      {{"Xmn", 8 << 20, 128 << 20}, {"SurvivorRatio", 8, 8}, {"MaxTenuringThreshold", 15, 15}},
      {"mutator", "card_mark", "process_roots", "copy_to_survivor_space", "allocate",
       "mark_sweep_phase1", "page_table", "process_references", "prepare_for_compaction",
       "adjust_and_compact", "page_faults"}};
  std::vector<Model> models_ = models_of(family_);
};

}  // namespace

const Runtime& runtime() {
  static const Hotspot instance;
  return instance;
}

}  // namespace gcsim::hotspot

#include "runtimes/ocaml/runtime.hpp"

#include <fmt/core.h>

#include "runtimes/ocaml/advice.hpp"
#include "runtimes/ocaml/measured.hpp"
#include "runtimes/ocaml/models.hpp"
#include "runtimes/ocaml/real_runtime.hpp"
#include "runtimes/ocaml/unrecorded.hpp"

namespace gcsim::ocaml {
namespace {

constexpr WarningKind many_ephemerons{
    "many_ephemerons",
    "much of the heap is ephemerons. A table of them grows or not by when they are cleared, which "
    "a trace cannot foresee, so memory has a wide range until it is measured"};
constexpr WarningKind model_not_validated{"model_not_validated",
                                          "{} follows that runtime's source, and is not validated"};
constexpr WarningKind times_not_validated{
    "times_not_validated",
    "the prices of 4.14's marking are not fitted: give --baseline for its times",
    WarningKind::until_run};
constexpr WarningKind not_best_fit{"not_best_fit", "times are validated for best fit (a=2) only"};

bool is_ruled_by_ephemerons(const Outcome& outcome) {
  const WorkCounts work = outcome.accounts.collector().work;
  return work[ordinal(Work::ephemeron)] > work[ordinal(Work::marked_object)] / 4;
}

class Ocaml final : public Runtime {
 public:
  Ocaml() : models_(models_of_version_4(version_4_)) {
    for (Model& model : models_of_version_5(version_5_)) models_.push_back(std::move(model));
  }

  [[nodiscard]] std::span<const Model> models() const override { return models_; }
  [[nodiscard]] const RealRuntime* real() const override { return &real_runtime(); }
  [[nodiscard]] std::span<const WarningKind> stored_warnings() const override {
    return {&dependent_memory, 1};
  }

  [[nodiscard]] LifeRules life_rules() const override { return {.as_recorded = false}; }

  // Wider than the development programs need, since the prices are fitted on those.
  [[nodiscard]] ErrorRange error_range(bool cache_model) const override {
    return {cache_model ? 1.4 : 1.45, 1.13};
  }

  [[nodiscard]] bool covers_later_versions() const override { return true; }
  [[nodiscard]] bool has_instruction_prices() const override { return true; }

  void add_memory(const Outcome& outcome, Result& result) const override {
    result.memory.minor_heap_bytes = to_bytes(Words{outcome.settings.at("s")}).real();
    result.memory.peak_off_heap_bytes = outcome.statistics.peak_off_heap.real();
    if (!is_ruled_by_ephemerons(outcome)) return;
    constexpr double one_doubling = 1.5;  // of the table, in a heap that holds more than it
    *result.memory.peak_resident_bytes_low /= one_doubling;
    *result.memory.peak_resident_bytes_high *= one_doubling;
    result.warnings.push_back(many_ephemerons());
  }

  [[nodiscard]] Warnings caveats(const Model& model, const Settings& settings) const override {
    Warnings all;
    if (!model.validated) all.push_back(model_not_validated(model.name));
    if (model.name == "ocaml-4.14") all.push_back(times_not_validated());
    if (settings.contains("a") && settings.at("a") != 2) all.push_back(not_best_fit());
    return all;
  }

  [[nodiscard]] PasteLines lines_for(const Scenario& scenario, const Usage& usage) const override {
    return paste_lines(scenario, usage);
  }
  [[nodiscard]] std::vector<std::string> search_space(const Result& current,
                                                      bool /*saves_memory*/) const override {
    return settings_to_search(current);
  }
  [[nodiscard]] Result guess(const Result& run, const Settings& changes) const override {
    return guess_from(run, changes);
  }
  [[nodiscard]] std::string hint(const Result& current) const override {
    return off_heap_hint(current);
  }

 private:
  [[nodiscard]] Family family(std::string_view name,
                              std::array<std::string_view, activities> functions) const {
    return {name,
            *this,
            name,
            {"s=32k,48k,64k,96k,128k,192k,256k,384k,512k,768k,1M,1536k,2M,3M,4M,6M,8M",
             "o=40,50,60,80,100,120,160,200,250,300"},
            {{"s", 32 << 10, 8 << 20}, {"o", 40, 300}},
            functions};
  }

  Family version_4_ = family("ocaml-4", activity_names);
  Family version_5_ = family("ocaml-5", {"mutator", "caml_modify", "caml_do_local_roots",
                                         "oldify_one", "caml_shared_try_alloc", "do_some_marking",
                                         "caml_page_table_lookup", "ephe_sweep", "pool_sweep",
                                         "caml_compact_heap", "page_faults", "stop_the_world"});
  std::vector<Model> models_;
};

}  // namespace

const Runtime& runtime() {
  static const Ocaml instance;
  return instance;
}

}  // namespace gcsim::ocaml

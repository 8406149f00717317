#include "runtimes/ocaml/real_runtime.hpp"

#include <elf.h>

#include "runtimes/ocaml/measured.hpp"
#include "runtimes/ocaml/ocaml_kernels.hpp"
#include "runtimes/ocaml/runtime.hpp"
#include "runtimes/ocaml/unrecorded.hpp"
#include "runtimes/ocaml/v4/settings.hpp"

namespace gcsim::ocaml {
namespace {

namespace fs = std::filesystem;

template <class Part>
Part part_at(const std::string& image, std::size_t offset) {
  Part part{};
  if (offset < image.size()) image.copy(reinterpret_cast<char*>(&part), sizeof part, offset);
  return part;
}

bool has_dynamic_linker(const std::string& image) {
  const auto header = part_at<Elf64_Ehdr>(image, 0);
  for (std::size_t i = 0; i < header.e_phnum; ++i) {
    const auto segment = part_at<Elf64_Phdr>(image, header.e_phoff + i * header.e_phentsize);
    if (segment.p_type == PT_INTERP) return true;
  }
  return false;
}

const char* obstacle(const fs::path& program, const std::string& image) {
  if (image.find("CAMLRUNPARAM") == std::string::npos) return nullptr;
  if (image.find("Caml1999X", image.size() - 12) != std::string::npos) {
    return "runs OCaml bytecode. Build it with ocamlopt";
  }
  if (!has_dynamic_linker(image)) {
    return "is statically linked, so no library can be loaded into it. Link it without -static";
  }
  if ((fs::status(program).permissions() & (fs::perms::set_uid | fs::perms::set_gid)) !=
      fs::perms::none) {
    return "is setuid or setgid, so no library can be loaded into it. Use a plain copy";
  }
  return "is stripped, and exports no runtime hooks. Use a copy that is not stripped, or link it "
         "with -ccopt -Wl,-E";
}

bool is_version_4(const Model& model) { return model.family.name == "ocaml-4"; }

class RealOcaml final : public RealRuntime {
 public:
  [[nodiscard]] std::string_view name() const override { return "ocaml"; }
  [[nodiscard]] record::GuestLibrary guest() const override {
    return {"OCaml",
            "libgcsim-ocaml.so",
            "a native executable, dynamically linked, that has not lost its runtime's symbols",
            obstacle,
            "ocaml-",
            conclude_recording};
  }
  [[nodiscard]] SiteSupport site_support() const override {
    return {"on an OCaml other than 5.1 and 5.2", "stops if a program starts Gc.Memprof"};
  }

  // They include all of version 5's.
  [[nodiscard]] SettingSpecs settings() const override { return ocaml4_setting_specs(); }
  void complete(Result& measured, const record::Farewell& farewell) const override {
    complete_measurement(measured, farewell);
  }

  [[nodiscard]] std::string variable_for_statistics() const override {
    return ocaml::variable_for_statistics();
  }
  [[nodiscard]] std::optional<Sketch> sketch(std::span<const Tally> statistics) const override {
    return sketch_of(statistics, runtime().models());
  }

  [[nodiscard]] std::vector<std::string> compilers() const override {
    return {"ocamlopt.opt", "ocamlopt"};
  }
  [[nodiscard]] std::vector<std::string> variables() const override {
    return {"OCAMLRUNPARAM", "CAMLRUNPARAM"};
  }

  [[nodiscard]] KernelProgram kernels(const fs::path& compiler,
                                      const fs::path& folder) const override {
    const fs::path source = folder / "kernels.ml";
    const fs::path program = folder / "kernels";
    return {
        source, ocaml_kernels, {compiler, "-ccopt", "-Wl,-E", "-o", program, source}, {program}};
  }

  // From a minor heap that fits the second-level cache to one that fits none. The rest are pinned
  // so that the user's OCAMLRUNPARAM does not decide what is calibrated.
  [[nodiscard]] std::vector<Settings> trials(const Model& model) const override {
    std::vector<Settings> grid{{{"s", 32 << 10}, {"o", 60}},
                               {{"s", 64 << 10}, {"o", 250}},
                               {{"s", 256 << 10}, {"o", 100}},
                               {{"s", 1 << 20}, {"o", 40}},
                               {{"s", 6 << 20}, {"o", 120}}};
    if (is_version_4(model)) {
      for (Settings& trial : grid) trial.insert({{"a", 2}, {"O", 1'000'000}});
    }
    return grid;
  }

  [[nodiscard]] std::optional<CallgrindPlan> callgrind_plan(
      const Scenario& scenario) const override {
    CallgrindPlan plan{"OCAMLRUNPARAM=" + format_settings(settings(), scenario.pinned),
                       {"caml_empty_minor_heap", "caml_empty_minor_heap_promote"},
                       {"caml_major_collection_slice", "caml_finish_major_cycle"}};
    // Version 5 compacts as part of finishing a cycle.
    if (is_version_4(*scenario.model)) plan.major_functions.insert("caml_compact_heap");
    return plan;
  }
};

}  // namespace

const RealRuntime& real_runtime() {
  static const RealOcaml instance;
  return instance;
}

}  // namespace gcsim::ocaml

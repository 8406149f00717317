#include "runtimes/hotspot/real_runtime.hpp"

#include "runtimes/hotspot/common/farewell.hpp"
#include "runtimes/hotspot/common/settings.hpp"
#include "runtimes/hotspot/java_kernels.hpp"
#include "traces/warnings.hpp"

namespace gcsim::hotspot {
namespace {

namespace fs = std::filesystem;

// It is built only where a JDK's headers are installed.
constexpr std::string_view library = "libgcsim-hotspot.so";

const char* obstacle(const fs::path& /*program*/, const std::string& image) {
  if (image.find("libjli.so") == std::string::npos) return nullptr;
  if (fs::exists(record::helper_path(library))) return "ran no program on its server JVM";
  return "is a JVM, and this gcsim was built without a JDK. Install one, and build it again";
}

void conclude(const record::Closing& closing) {
  closing.check_old();
  Warnings& warnings = closing.ending.warnings;
  if (closing.farewell.own<JvmFarewell>().racing_threads)
    warnings.insert(warnings.begin(), warning::racing_threads());
}

class RealJvm final : public RealRuntime {
 public:
  [[nodiscard]] std::string_view name() const override { return "java"; }
  [[nodiscard]] record::GuestLibrary guest() const override {
    return {"Java", library, "", obstacle, "hotspot-", conclude, "Picked up _JAVA_OPTIONS: "};
  }
  [[nodiscard]] SiteSupport site_support() const override {
    return {"on a JVM", "starts once a JVM has booted"};
  }

  [[nodiscard]] SettingSpecs settings() const override { return measurable_specs(); }

  void complete(Result& result, const record::Farewell& farewell) const override {
    result.counts.compactions.reset();
    result.time.compaction_seconds.reset();
    if (result.counts.major_collections < 0.0) result.counts.major_collections.reset();
    if (result.model != "hotspot-serial" && result.model != "hotspot-parallel" &&
        result.model != "hotspot-g1") {
      result.counts.promoted_bytes.reset();
      return;
    }
    result.memory.minor_heap_bytes = farewell.own<JvmFarewell>().young_generation_bytes;
  }

  [[nodiscard]] std::vector<std::string> compilers() const override { return {"javac"}; }
  [[nodiscard]] std::vector<std::string> variables() const override {
    return {"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"};
  }

  [[nodiscard]] KernelProgram kernels(const fs::path& compiler,
                                      const fs::path& folder) const override {
    const fs::path source = folder / "Kernels.java";
    const fs::path java = fs::canonical(compiler).parent_path() / "java";
    return {source, java_kernels, {compiler, source}, {java, "-cp", folder, "Kernels"}};
  }

  // From young collections alone to frequent full ones.
  [[nodiscard]] std::vector<Settings> trials(const Model& /*model*/) const override {
    std::vector<Settings> grid;
    const auto add = [&](Gc gc, std::uint64_t young, std::uint64_t initial, std::uint64_t most) {
      grid.push_back({{"collector", ordinal(gc)},
                      {"Xmn", young << 20},
                      {"Xms", initial << 20},
                      {"Xmx", most << 20}});
    };
    add(Gc::serial, 4, 512, 512);
    add(Gc::serial, 10, 16, 96);
    add(Gc::serial, 48, 64, 256);
    add(Gc::serial, 96, 512, 512);
    for (const Gc gc : {Gc::parallel, Gc::g1}) {
      add(gc, 8, 512, 512);
      add(gc, 16, 96, 96);
      add(gc, 96, 512, 512);
    }
    return grid;
  }
};

}  // namespace

const RealRuntime& real_runtime() {
  static const RealJvm instance;
  return instance;
}

}  // namespace gcsim::hotspot

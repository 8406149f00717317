#include "runtimes/hotspot/real_runtime.hpp"

#include "runtimes/hotspot/java_kernels.hpp"
#include "runtimes/hotspot/serial_sizing.hpp"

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

class RealJvm final : public RealRuntime {
 public:
  [[nodiscard]] std::string_view name() const override { return "java"; }
  [[nodiscard]] record::GuestLibrary guest() const override {
    return {"Java", library, "", obstacle};
  }

  [[nodiscard]] SettingSpecs settings() const override { return serial_setting_specs(); }

  void complete(Result& result, const record::Farewell& farewell) const override {
    result.counts.compactions.reset();
    result.time.compaction_seconds.reset();
    const bool serial = result.model == "hotspot-serial";
    if (!serial && result.model != "hotspot-parallel" && result.model != "hotspot-g1") {
      result.counts.promoted_bytes.reset();
      return;
    }
    result.memory.minor_heap_bytes = farewell.young_generation_bytes;
    if (!serial) {
      result.warnings.emplace_back(
          "promotion is approximate: it is the old generation's growth over young collections");
    }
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
    for (const auto& [young, initial, most] : std::initializer_list<std::array<std::uint64_t, 3>>{
             {4, 512, 512}, {10, 16, 96}, {24, 32, 112}, {48, 64, 256}, {96, 512, 512}}) {
      grid.push_back({{"Xmn", young << 20}, {"Xms", initial << 20}, {"Xmx", most << 20}});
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

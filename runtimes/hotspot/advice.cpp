#include "runtimes/hotspot/advice.hpp"

#include <fmt/core.h>

namespace gcsim::hotspot {

// A JVM's own default sizes depend on the machine, so they are always spelled out.
std::string jvm_flags(const Scenario& scenario, Settings settings) {
  if (settings.contains("Xms") && settings.contains("Xmx"))
    settings["Xms"] = std::min(settings["Xms"], settings["Xmx"]);
  std::string flags = "-XX:+UseSerialGC";
  for (const SettingSpec& spec : scenario.model->settings) {
    const auto value = settings.find(spec.name);
    if (value == settings.end()) continue;
    if (spec.unit == Unit::bytes) {
      if (value->second > 0)
        flags += fmt::format(" -{}{}", spec.name, format_setting_value(spec, value->second));
    } else if (scenario.pinned.contains(spec.name) || value->second != spec.fallback) {
      flags += spec.unit == Unit::choice
                   ? fmt::format(" -XX:{}{}", value->second != 0 ? '+' : '-', spec.name)
                   : fmt::format(" -XX:{}={}", spec.name, value->second);
    }
  }
  return flags;
}

}  // namespace gcsim::hotspot

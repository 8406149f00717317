#include "runtimes/hotspot/advice.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>

namespace gcsim::hotspot {
namespace {

constexpr std::uint64_t mebibyte = 1 << 20;
constexpr std::uint64_t heap_grain = 2 * mebibyte;

std::string flag_for(const SettingSpec& spec, std::uint64_t value) {
  if (spec.unit == Unit::bytes)
    return fmt::format("-{}{}", spec.name, format_setting_value(spec, value));
  if (spec.unit == Unit::choice) return fmt::format("-XX:{}{}", value != 0 ? '+' : '-', spec.name);
  return fmt::format("-XX:{}={}", spec.name, value);
}

}  // namespace

// A JVM warns on the program's own output if Xmn does not fit in Xms, and refuses to start if Xms
// is above Xmx, or the free ratios cross.
std::optional<Settings> consistent_flags(const Settings& current, Settings pinned) {
  const Settings all = overlaid(current, pinned);
  const std::uint64_t young = all.at("Xmn");
  const std::uint64_t most = all.at("Xmx");
  if (young == 0 && current.at("Xmn") > 0) return {};  // no flag takes an earlier -Xmn back
  if (young >= most) return {};
  if (young >= all.at("Xms")) {
    if (pinned.contains("Xms")) return {};
    pinned["Xms"] = std::min(most, (young * 3 / 2 + heap_grain) / heap_grain * heap_grain);
  } else if (all.at("Xms") > most) {
    pinned["Xms"] = most;
  }
  if (all.at("MinHeapFreeRatio") > all.at("MaxHeapFreeRatio")) {
    const bool raises = pinned.contains("MinHeapFreeRatio");
    if (raises && pinned.contains("MaxHeapFreeRatio")) return {};
    pinned["MinHeapFreeRatio"] = pinned["MaxHeapFreeRatio"] =
        all.at(raises ? "MinHeapFreeRatio" : "MaxHeapFreeRatio");
  }
  return pinned;
}

PasteLines jvm_lines(const Scenario& scenario, const Usage& usage) {
  Settings changes = changes_from(usage.current(), scenario.pinned);
  // The JVM would derive another initial size from either of these, unless it is given one.
  if (changes.contains("Xmn") || changes.contains("Xmx"))
    changes.emplace("Xms", usage.current().at("Xms"));
  std::vector<std::string> flags;
  boost::split(flags, usage.options, [](char c) { return c == ','; });
  std::erase(flags, "");
  for (std::string& flag : flags) flag.insert(0, "-XX:-");
  flags.emplace_back("-XX:+UseSerialGC");
  for (const SettingSpec& spec : scenario.model->settings) {
    if (const auto value = changes.find(spec.name); value != changes.end())
      flags.push_back(flag_for(spec, value->second));
  }
  // The JDK's other tools hand the JVM only what follows -J.
  const bool is_tool = !usage.executable.empty() && usage.executable != "java";
  const std::string prefix = is_tool ? "-J" : "";
  return {.flags = prefix + boost::join(flags, ' ' + prefix),
          .note = is_tool ? fmt::format("Put these after any -J flags of {}.", usage.executable)
                          : "Put these after the JVM's other flags, and before the class or -jar.",
          .runtime_flags = boost::join(flags, " ")};
}

// Xmx stays as it is, since a smaller one could fail on another input.
std::vector<std::string> sizes_to_search(const Result& current) {
  const double useful = std::min(1.5 * *current.counts.allocated_bytes,
                                 static_cast<double>(current.settings.at("Xmx")));
  std::string young = "Xmn=2M,4M";
  std::string initial = "Xms=16M,32M";
  for (std::uint64_t size = 8; static_cast<double>(size * mebibyte) < useful; size *= 2) {
    young += fmt::format(",{}M,{}M", size, size * 3 / 2);
    if (size >= 32) initial += fmt::format(",{}M", 2 * size);
  }
  return {young, initial, "SurvivorRatio=1,2,4,8,32", "MaxTenuringThreshold=0,1,3,15",
          "MinHeapFreeRatio=10,20,40,60"};
}

}  // namespace gcsim::hotspot

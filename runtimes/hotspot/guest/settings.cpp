#include "runtimes/hotspot/guest/settings.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>
#include <optional>

namespace gcsim::record::hotspot {
namespace {

constexpr std::array sizes{"Xms", "Xmx", "Xmn"};
constexpr std::array plain_flags{
    "NewRatio",         "SurvivorRatio",    "MaxTenuringThreshold", "TargetSurvivorRatio",
    "MinHeapFreeRatio", "MaxHeapFreeRatio", "AlwaysPreTouch"};

constexpr std::uint64_t heap_alignment = 2 << 20;
constexpr std::uint64_t space_alignment = 64 << 10;

std::optional<std::uint64_t> pinned_value(const Session& session, std::string_view name) {
  for (const PinnedSetting& setting : session.pinned) {
    if (setting.name.view() == name) return setting.value;
  }
  return {};
}

// Why the JVM would ignore this setting, though its flag holds the value.
const char* reason_to_ignore(const Flags& flags, const Session& session, const PinnedSetting& pin) {
  const std::string_view name = pin.name.view();
  const bool of_whole_heap = name == "Xms" || name == "Xmx" || name == "AlwaysPreTouch";
  if (!of_whole_heap &&
      flags.get("UseSerialGC") + flags.get("UseParallelGC") + flags.get("UseG1GC") == 0)
    return "this collector has no generations";
  if (name == "NewRatio" && !pinned_value(session, "Xmn") && flags.is_chosen("MaxNewSize") &&
      flags.is_chosen("NewSize"))
    return "the program's own flags fix the young generation's size. Add Xmn=0 to free it";
  if (name == "SurvivorRatio" && flags.get("UseParallelGC") != 0 &&
      flags.is_chosen("InitialSurvivorRatio"))
    return "the program's own InitialSurvivorRatio wins over it";
  if (name == "Xmn" && flags.get("UseG1GC") != 0 && pin.value > 0 &&
      pin.value < flags.get("G1HeapRegionSize"))
    return "it is less than one of G1's regions";
  return nullptr;
}

void check_value(const Flags& flags, const PinnedSetting& pin) {
  const std::string_view name = pin.name.view();
  const auto* size = std::ranges::find(sizes, name);
  if (size == sizes.end() && std::ranges::count(plain_flags, name) == 0)
    throw no_effect(pin, "a JVM has no such setting");
  if (size != sizes.end() && pin.value == 0) return;  // left to the JVM

  constexpr std::array size_flags{"InitialHeapSize", "MaxHeapSize", "MaxNewSize"};
  const std::uint64_t value =
      flags.get(size == sizes.end() ? name : size_flags[size - sizes.begin()]);
  const std::uint64_t alignment = name == "Xmn" && flags.get("UseSerialGC") != 0
                                      ? space_alignment
                                      : std::max(heap_alignment, flags.get("G1HeapRegionSize"));
  if (std::max(value, pin.value) - std::min(value, pin.value) <
      (size == sizes.end() ? 1 : alignment))
    return;
  throw no_effect(pin, "the JVM runs with " + setting_text(value) +
                           (std::getenv("_JAVA_OPTIONS") != nullptr
                                ? ". _JAVA_OPTIONS is set, and wins over all other flags"
                                : ", to fit its other sizes"));
}

}  // namespace

void check_pinned(const Flags& flags, const Session& session) {
  for (const PinnedSetting& pin : session.pins()) {
    if (const char* reason = reason_to_ignore(flags, session, pin)) throw no_effect(pin, reason);
    check_value(flags, pin);
  }
}

std::vector<Event> read_settings(const Flags& flags) {
  std::vector<Event> settings;
  const auto add = [&](const char* name, std::uint64_t value) {
    settings.push_back({EventKind::set, {}, value, 0, name});
  };
  add("Xms", heap_size(flags, "InitialHeapSize"));
  add("Xmx", heap_size(flags, "MaxHeapSize"));
  add("Xmn", fixed_young_size(flags));
  for (const char* name : plain_flags) add(name, flags.get(name));
  return settings;
}

std::vector<std::string> pinned_options(const Session& session) {
  std::vector<std::string> options;
  for (const std::string name : sizes) {
    const std::uint64_t bytes = pinned_value(session, name).value_or(0);
    if (bytes > 0) options.push_back('-' + name + std::to_string(bytes));
  }
  for (const std::string name : plain_flags) {
    const auto value = pinned_value(session, name);
    if (!value) continue;
    options.push_back(name == "AlwaysPreTouch" ? (*value != 0 ? "-XX:+" : "-XX:-") + name
                                               : "-XX:" + name + '=' + std::to_string(*value));
  }
  return options;
}

void yield_to_pinned(const Flags& flags, const Session& session) {
  const bool has_initial = pinned_value(session, "Xms") > 0U;
  const bool has_max = pinned_value(session, "Xmx") > 0U;
  if (flags.get("InitialHeapSize") > flags.get("MaxHeapSize") && has_initial != has_max) {
    const std::uint64_t size = flags.get(has_max ? "MaxHeapSize" : "InitialHeapSize");
    for (const char* name : {"MinHeapSize", "InitialHeapSize", "MaxHeapSize"})
      flags.set(name, size);
  }
  if (pinned_value(session, "Xmn") == 0U && flags.is_chosen("MaxNewSize")) {
    flags.set("NewSize", 3 * space_alignment);
    flags.set("MaxNewSize", std::numeric_limits<std::uint64_t>::max());
    flags.unset("NewSize");
    flags.unset("MaxNewSize");
  }
}

std::uint64_t heap_size(const Flags& flags, const char* name) {
  return (flags.get(name) + heap_alignment - 1) / heap_alignment * heap_alignment;
}

std::uint64_t fixed_young_size(const Flags& flags) {
  return flags.is_chosen("MaxNewSize") ? flags.get("MaxNewSize") : 0;
}

}  // namespace gcsim::record::hotspot

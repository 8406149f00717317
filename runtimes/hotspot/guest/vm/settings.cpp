#include "runtimes/hotspot/guest/vm/settings.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>
#include <optional>

#include "runtimes/hotspot/common/flag_classes.hpp"
#include "runtimes/hotspot/guest/vm/machine.hpp"

namespace gcsim::record::hotspot {
namespace {

using gcsim::hotspot::find_flag;
using gcsim::hotspot::HeapFlag;

constexpr std::array sizes{"Xms", "Xmx", "Xmn"};

constexpr std::uint64_t heap_alignment = 2 << 20;
constexpr std::uint64_t space_alignment = 64 << 10;

std::optional<std::uint64_t> pinned_value(const Session& session, std::string_view name) {
  for (const PinnedSetting& setting : session.pinned) {
    if (setting.name.view() == name) return setting.value;
  }
  return {};
}

// The size that -Xmn gives to both, or zero.
std::uint64_t young_size(const Flags& flags) {
  const bool fixed = flags.is_chosen("NewSize") && flags.get("NewSize") == fixed_young_size(flags);
  return fixed ? flags.get("NewSize") : 0;
}

std::optional<std::uint64_t> chosen_value(const Flags& flags, std::string_view name) {
  if (name == "jdk") return flags.jdk();
  if (name == "ActiveProcessorCount") return machine_processors(flags);
  if (name == "Xmn") return young_size(flags);
  if (name == "Xmx") return heap_size(flags, "MaxHeapSize");
  if (name == "Xms") return heap_size(flags, "InitialHeapSize");
  if (name == "MinHeapSize") {
    const std::uint64_t least = heap_size(flags, "MinHeapSize");
    return least < heap_size(flags, "InitialHeapSize") ? least : 0;
  }
  if (!flags.is_chosen(name) || (name.ends_with("NewSize") && young_size(flags) > 0)) return {};
  return flags.get(name);
}

// Under any collector that advice might switch to.
bool is_unmodelled(std::string_view name, std::uint64_t value) {
  return std::ranges::any_of(std::array{Gc::serial, Gc::parallel, Gc::g1}, [&](Gc gc) {
    return gcsim::hotspot::is_unmodelled(gc, std::string(name), value);
  });
}

// A zero that leaves the value to the JVM is no option.
bool is_left_open(const PinnedSetting& pin) {
  const HeapFlag* flag = find_flag(pin.name.view());
  return pin.value == 0 && flag != nullptr && flag->spec.unit != Unit::choice &&
         flag->spec.unit != Unit::percent &&
         std::ranges::count(flag->defaults, std::optional<std::uint64_t>(0)) > 0;
}

// Why the JVM would ignore this setting, though its flag holds the value.
const char* reason_to_ignore(const Flags& flags, const Session& session, const PinnedSetting& pin) {
  const std::string_view name = pin.name.view();
  const bool of_whole_heap =
      name == "Xms" || name == "Xmx" || name == "AlwaysPreTouch" || name.ends_with("MetaspaceSize");
  if (!of_whole_heap &&
      flags.get("UseSerialGC") + flags.get("UseParallelGC") + flags.get("UseG1GC") == 0)
    return "this collector has no generations";
  if (find_flag(name) == nullptr) return "a JVM has no such setting";
  if (!find_flag(name)->default_for(collector_of(flags)))
    return "this collector has no such setting";
  if (name == "NewRatio" && !pinned_value(session, "Xmn") && flags.is_chosen("MaxNewSize") &&
      flags.is_chosen("NewSize"))
    return "the program's own flags fix the young generation's size. Add Xmn=0 to free it";
  if (name == "SurvivorRatio" && flags.get("UseParallelGC") != 0 &&
      flags.is_chosen("InitialSurvivorRatio"))
    return "the program's own InitialSurvivorRatio wins over it";
  if (name == "Xmn" && flags.get("UseG1GC") != 0 && pin.value > 0 &&
      pin.value < flags.get("G1HeapRegionSize"))
    return "it is less than one of G1's regions";
  if (name == "Xmn" && flags.get("UseG1GC") != 0 && pin.value >= flags.get("MaxHeapSize"))
    return "it leaves no room in the heap, so G1 cuts it down to fit its other sizes";
  return nullptr;
}

void check_value(const Flags& flags, const PinnedSetting& pin) {
  const std::string_view name = pin.name.view();
  const auto* size = std::ranges::find(sizes, name);
  if (is_left_open(pin)) return;

  constexpr std::array size_flags{"InitialHeapSize", "MaxHeapSize", "MaxNewSize"};
  const std::uint64_t value =
      flags.get(size == sizes.end() ? name : size_flags[size - sizes.begin()]);
  const std::uint64_t alignment = name == "Xmn" && flags.get("UseSerialGC") != 0
                                      ? space_alignment
                                      : std::max(heap_alignment, flags.get("G1HeapRegionSize"));
  if (std::max(value, pin.value) - std::min(value, pin.value) <
      (find_flag(name)->spec.unit == Unit::bytes ? alignment : 1))
    return;
  throw no_effect(pin, "the JVM runs with " + setting_text(value) +
                           (std::getenv("_JAVA_OPTIONS") != nullptr
                                ? ". _JAVA_OPTIONS is set, and wins over all other flags"
                                : ", to fit its other sizes"));
}

}  // namespace

void check_pinned(const Flags& flags, const Session& session) {
  for (const PinnedSetting& pin : session.pins()) {
    if (pin.name.view() == "collector") {
      if (collector_of(flags) == static_cast<Gc>(pin.value)) continue;
      throw no_effect(pin, "_JAVA_OPTIONS names another");
    }
    if (const char* reason = reason_to_ignore(flags, session, pin)) throw no_effect(pin, reason);
    check_value(flags, pin);
  }
}

Gc collector_of(const Flags& flags) {
  const auto& all = gcsim::hotspot::collector_flags;
  const auto* found =
      std::ranges::find_if(all, [&](std::string_view it) { return flags.get(it) != 0; });
  if (found == all.end()) throw Failure("the JVM uses an unknown collector");
  return static_cast<Gc>(found - all.begin());
}

std::vector<Event> read_settings(const Flags& flags, Gc gc) {
  std::vector<Event> settings;
  for (const HeapFlag& flag : gcsim::hotspot::flag_table::all) {
    if (const auto fallback = flag.default_for(gc)) {
      settings.push_back({EventKind::set,
                          {},
                          chosen_value(flags, flag.spec.name).value_or(*fallback),
                          0,
                          std::string(flag.spec.name)});
    }
  }
  return settings;
}

// A flag that this collector ignores would act on another one that advice switches to.
std::vector<Event> read_all_settings(const Flags& flags, Gc gc, bool deduplicates) {
  std::vector<Event> settings = read_settings(flags, gc);
  std::ranges::find(settings, "UseStringDeduplication", &Event::name)->amount = deduplicates;
  const auto add = [&](std::string_view name, std::uint64_t value) {
    settings.push_back({EventKind::set, {}, value, 0, std::string(name)});
  };
  add("collector", static_cast<std::uint64_t>(gc));
  if (const std::uint64_t least = chosen_value(flags, "MinHeapSize").value_or(0); least > 0)
    add("MinHeapSize", least);
  for (const std::string_view name : flags.all_chosen()) {
    const HeapFlag* flag = find_flag(name);
    if (flag == nullptr ? is_unmodelled(name, flags.get(name))
                        : !flag->default_for(gc) && name != "MinHeapSize")
      add(name, flags.get(name));
  }
  return settings;
}

std::string flags_to_allow_for(const Flags& flags, Gc gc) {
  std::string items;
  const auto add = [&](std::string_view name, std::uint64_t value) {
    items.append(name).append("=").append(std::to_string(value)).append(",");
  };
  // Given at this collector's default, a flag still overrules another collector's.
  for (const HeapFlag& flag : gcsim::hotspot::flag_table::all) {
    const std::string_view name = flag.spec.name;
    const auto differs = [&](const auto& other) { return other && other != flag.default_for(gc); };
    if (flags.is_chosen(name) && flags.get(name) == flag.default_for(gc) &&
        std::ranges::any_of(flag.defaults, differs))
      add(name, flags.get(name));
  }
  if (flags.is_chosen("SoftMaxHeapSize")) add("SoftMaxHeapSize", flags.get("SoftMaxHeapSize"));
  if (!flags.is_chosen("MaxDirectMemorySize")) add(gcsim::hotspot::buffers_follow_heap, 1);
  // A JVM has the switch of every collector, and the other flags of those that it was built with.
  for (const auto& [rival, flag] :
       {std::pair{"UseZGC", "ZUncommit"}, {"UseShenandoahGC", "ShenandoahGCMode"}}) {
    if (flags.has(flag)) add(std::string(gcsim::hotspot::has_collector) + rival, 1);
  }
  return items;
}

std::vector<std::string> pinned_options(const Session& session) {
  std::vector<std::string> options;
  // In the table's order, so that NewSize follows -Xmn.
  for (const HeapFlag& flag : gcsim::hotspot::flag_table::all) {
    const std::string name(flag.spec.name);
    const auto pin = std::ranges::find(session.pins(), name,
                                       [](const PinnedSetting& it) { return it.name.view(); });
    if (pin == session.pins().end() || is_left_open(*pin)) continue;
    if (gcsim::hotspot::is_experimental(name))
      options.emplace_back("-XX:+UnlockExperimentalVMOptions");
    const std::string value = std::to_string(pin->value);
    options.push_back(name.starts_with("Xm") ? std::string("-").append(name).append(value)
                      : flag.spec.unit == Unit::choice
                          ? (pin->value != 0 ? "-XX:+" : "-XX:-") + name
                          : std::string("-XX:").append(name).append("=").append(value));
  }
  return options;
}

std::optional<Gc> pinned_collector(const Session& session) {
  const std::optional<std::uint64_t> value = pinned_value(session, "collector");
  return value ? std::optional(static_cast<Gc>(*value)) : std::nullopt;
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
    constexpr std::uint64_t usual_new_size = 1'363'144;
    flags.set("NewSize", usual_new_size);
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

// The JVM's flags that the models follow. The code in the JVM's process reads and sets these too.
#pragma once

#include <array>
#include <optional>

#include "heap/settings.hpp"

namespace gcsim::hotspot {

// The first three have models. A trace's setting `collector` is one of these. The last is of
// traces that tell only that strings were deduplicated.
enum class Gc : std::uint8_t { serial, parallel, g1, z, shenandoah, epsilon, deduplicating };
inline constexpr std::size_t modelled_collectors = 3;
inline constexpr std::array<std::string_view, 7> collector_names{
    "serial", "parallel", "g1", "z", "shenandoah", "epsilon", "string-deduplication"};
inline constexpr std::array<std::string_view, 6> collector_flags{
    "UseSerialGC", "UseParallelGC", "UseG1GC", "UseZGC", "UseShenandoahGC", "UseEpsilonGC"};

// Among a trace's options, if the JVM took its limit on direct buffers from the heap's size.
inline constexpr std::string_view buffers_follow_heap = "buffers_follow_heap";
// Likewise, before the flag of each collector without a model that the JVM has.
inline constexpr std::string_view has_collector = "has_";
// A heap of this size has no compressed references.
inline constexpr std::uint64_t wide_heap = std::uint64_t{32} << 30;

struct HeapFlag {
  SettingSpec spec;
  // By collector. Absent where it has no effect.
  std::array<std::optional<std::uint64_t>, modelled_collectors> defaults;

  bool is_of_others = false;  // the collectors that have no model

  // Those are taken to have Serial's flags too.
  [[nodiscard]] constexpr std::optional<std::uint64_t> default_for(Gc gc) const {
    const auto index = static_cast<std::size_t>(gc);
    if (is_of_others && index >= defaults.size()) return 0;
    return defaults[index < defaults.size() ? index : 0];
  }
};

namespace flag_table {

inline constexpr std::uint64_t largest = std::uint64_t{1} << 40;
inline constexpr std::array<std::string_view, 2> booleans{"false", "true"};
inline constexpr std::nullopt_t none = std::nullopt;

constexpr SettingSpec size(std::string_view name, std::string_view help) {
  return {name, "", "", Unit::bytes, 0, 0, largest, help};
}
constexpr SettingSpec number(std::string_view name, std::uint64_t min, std::uint64_t max,
                             std::string_view help) {
  return {name, "", "", Unit::number, 0, min, max, help};
}
constexpr SettingSpec percent(std::string_view name, std::string_view help,
                              std::uint64_t max = 100) {
  return {name, "", "", Unit::percent, 0, 0, max, help};
}
constexpr SettingSpec toggle(std::string_view name, std::string_view help) {
  return {name, "", "", Unit::choice, 0, 0, 1, help, booleans};
}
constexpr SettingSpec circumstance(SettingSpec spec) {
  spec.is_circumstance = true;
  return spec;
}

// A default of zero leaves the value to the JVM.
inline constexpr auto all = std::to_array<HeapFlag>({
    {{"Xmn", "", "minor-heap", Unit::bytes, 0, 0, largest, "fixed size of the young generation"},
     {0, 0, 0}},
    {{"Xmx", "MaxHeapSize", "heap", Unit::bytes, 0, 2 << 20, largest,
      "greatest size of the whole heap"},
     {1 << 30, 1 << 30, 1 << 30}},
    {{"Xms", "InitialHeapSize", "", Unit::bytes, 0, 2 << 20, largest,
      "its initial size, which is at most Xmx"},
     {64 << 20, 64 << 20, 64 << 20}},
    {circumstance(size("MinHeapSize", "the least that it shrinks to; with 0, Xms")), {none, 0, 0}},
    {size("NewSize", "initial and least size of the young generation"), {0, 0, 0}},
    {size("MaxNewSize", "its greatest size"), {0, 0, 0}},
    {number("NewRatio", 0, 1000, "old generation over young generation"), {2, 2, 0}},
    {number("SurvivorRatio", 0, 100'000, "eden over one survivor space"), {8, 0, 8}},
    {number("MaxTenuringThreshold", 0, 15,
            "most young collections that an object stays young through"),
     {15, 15, 15}},
    {percent("TargetSurvivorRatio", "use of a survivor space past which the threshold falls"),
     {50, none, 50}},
    {percent("MinHeapFreeRatio", "free share of the heap below which it grows", 99), {40, 0, 40}},
    {percent("MaxHeapFreeRatio", "and above which it shrinks"), {70, 100, 70}},
    {toggle("AlwaysPreTouch", "whether the heap is resident as soon as it is committed"),
     {0, 0, 0}},
    {size("PretenureSizeThreshold", "size from which objects start in the old generation"),
     {0, none, none}},
    {toggle("UseAdaptiveSizePolicy", "whether the spaces follow the cost of collecting"),
     {none, 1, none}},
    {number("GCTimeRatio", 0, 1000, "the heap grows while pauses take over 1/(1+N) of the time"),
     {none, 99, 12}},
    {number("MaxGCPauseMillis", 0, 1 << 30, "the goal for a pause"), {none, 0, 200}},
    {number("ParallelGCThreads", 0, 4096, "threads that work in a pause"), {none, 0, 0}},
    {number("ConcGCThreads", 0, 4096, "threads that mark beside the program"), {none, none, 0}},
    {size("G1HeapRegionSize", "size of a region"), {none, none, 0}},
    {percent("InitiatingHeapOccupancyPercent",
             "old data at which marking starts, until that is learnt"),
     {none, none, 45}},
    {toggle("G1UseAdaptiveIHOP", "whether it is learnt"), {none, none, 1}},
    {percent("G1ReservePercent", "share of the heap that eden leaves free", 50), {none, none, 10}},
    {percent("G1NewSizePercent", "least share of the heap that is young"), {none, none, 5}},
    {percent("G1MaxNewSizePercent", "and the greatest"), {none, none, 60}},
    {percent("G1HeapWastePercent", "garbage that mixed collections leave"), {none, none, 5}},
    {number("G1MixedGCCountTarget", 1, 1000, "most mixed collections after a marking"),
     {none, none, 8}},
    {percent("G1MixedGCLiveThresholdPercent", "live share above which they leave a region"),
     {none, none, 85}},
    {toggle("ExplicitGCInvokesConcurrent", "whether System.gc() only starts a marking"),
     {none, none, 0}},
    {size("MetaspaceSize", "size of the classes below which they cause no collection"), {0, 0, 0}},
    {circumstance(size("MaxMetaspaceSize", "the most that they may take")), {0, 0, 0}},
    {toggle("UseStringDeduplication", "whether equal strings come to share their contents"),
     {0, 0, 0}},
    {size("SoftMaxHeapSize", "what the heap stays within if it can"), {none, none, none}, true},
    {circumstance(number("ActiveProcessorCount", 1, 4096, "the CPUs that the JVM has")), {2, 2, 2}},
    {circumstance(number("jdk", 8, 1000, "the version whose rules apply")), {17, 17, 17}},
});

}  // namespace flag_table

// A JVM takes it only after -XX:+UnlockExperimentalVMOptions.
constexpr bool is_experimental(std::string_view name) {
  return name.ends_with("NewSizePercent") || name == "G1MixedGCLiveThresholdPercent";
}

constexpr bool can_deduplicate(Gc gc, std::uint64_t jdk) {
  return jdk > 17 || gc == Gc::g1 || gc == Gc::shenandoah;
}

constexpr const HeapFlag* find_flag(std::string_view name) {
  for (const HeapFlag& flag : flag_table::all) {
    if (flag.spec.name == name) return &flag;
  }
  return nullptr;
}

}  // namespace gcsim::hotspot

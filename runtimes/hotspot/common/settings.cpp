#include "runtimes/hotspot/common/settings.hpp"

#include <algorithm>
#include <bit>

namespace gcsim::hotspot {
namespace {

std::vector<SettingSpec> specs_of(Gc gc) {
  std::vector<SettingSpec> specs;
  for (const HeapFlag& flag : flag_table::all) {
    if (const auto fallback = flag.default_for(gc))
      specs.emplace_back(flag.spec).fallback = *fallback;
  }
  return specs;
}

}  // namespace

SettingSpecs setting_specs(Gc gc) {
  static const std::array all{specs_of(Gc::serial), specs_of(Gc::parallel), specs_of(Gc::g1),
                              specs_of(Gc::z), specs_of(Gc::shenandoah)};
  return all.at(static_cast<std::size_t>(gc));
}

SettingSpecs measurable_specs() {
  static const std::vector<SettingSpec> specs = [] {
    std::vector<SettingSpec> all{{"collector", "", "", Unit::choice, 0, 0, modelled_collectors - 1,
                                  "", std::span(collector_names).first(modelled_collectors)}};
    for (const HeapFlag& flag : flag_table::all) {
      if (flag.spec.name != "jdk" && !flag.is_of_others) all.push_back(flag.spec);
    }
    return all;
  }();
  return specs;
}

Gc collector_with(const Settings& settings) {
  return settings.contains("G1HeapRegionSize") ? Gc::g1
         : settings.contains("GCTimeRatio")    ? Gc::parallel
                                               : Gc::serial;
}

Settings with_implied_flags(Settings pinned) {
  if (pinned.contains("Xmn")) pinned.insert({{"NewSize", 0}, {"MaxNewSize", 0}});
  if (pinned.contains("Xms")) pinned.emplace("MinHeapSize", 0);
  return pinned;
}

YoungFlags::YoungFlags(const Settings& settings) {
  const auto or_fixed = [&](const char* name) {
    return Bytes{settings.at(name) > 0 ? settings.at(name) : settings.at("Xmn")};
  };
  least = or_fixed("NewSize");
  most = or_fixed("MaxNewSize");
}

GenerationSizes::GenerationSizes(const Settings& settings, Bytes grain) {
  constexpr Bytes default_young{1'363'144};
  const Bytes least_young = grain * 3;
  const Bytes max = round_up(Bytes{settings.at("Xmx")}, heap_grain);
  const Bytes initial = std::min(round_up(Bytes{settings.at("Xms")}, heap_grain), max);
  const auto floor = settings.find("MinHeapSize");
  const Bytes min = floor == settings.end() || floor->second == 0
                        ? initial
                        : std::min(round_up(Bytes{floor->second}, heap_grain), initial);
  const auto by_ratio = [&](Bytes heap) {
    return std::min(std::max(round_down(heap / (settings.at("NewRatio") + 1), grain), grain),
                    heap - grain);
  };

  const YoungFlags flags(settings);
  const bool is_given = flags.least > Bytes{};
  Bytes young = std::max(
      least_young,
      round_down(std::min(is_given ? flags.least : default_young, initial - grain), grain));
  const Bytes given_most = std::max(young, round_down(std::min(flags.most, max - grain), grain));
  if (const Bytes both = young + round_down(default_old, grain);
      both > max && settings.at("jdk") < 24) {
    const auto shrunk = static_cast<std::uint64_t>(young.real() * max.real() / both.real());
    young = std::max(least_young, round_down(Bytes{shrunk}, grain));
  }
  max_young = flags.most > Bytes{} ? given_most : std::max(by_ratio(max), young);
  min_young = least_young;
  if (initial == max) {
    initial_young = max_young = is_given ? young : max_young;
    if (min == max) min_young = max_young;
  } else if (is_given) {
    initial_young = young;
    min_young = std::min(young, min);
  } else {
    initial_young = std::clamp(by_ratio(initial), young, max_young);
    min_young = std::clamp(by_ratio(min), least_young, initial_young);
  }
  max_old = max - max_young;
  initial_old = std::clamp(initial - initial_young, grain, max_old);
  is_refitted = initial_young + initial_old != initial;
  initial_young = std::min(initial - initial_old, max_young);
  min_old = std::clamp(min - std::min(min, min_young), grain, initial_old);
}

Bytes region_size(const Settings& settings) {
  const std::uint64_t given = settings.at("G1HeapRegionSize");
  return Bytes{
      std::clamp<std::uint64_t>(std::bit_ceil(given > 0 ? given : settings.at("Xmx") / 2048),
                                1 << 20, given > 0 ? 512 << 20 : 32 << 20)};
}

std::uint64_t most_workers(const Settings& settings) {
  if (const std::uint64_t given = settings.at("ParallelGCThreads"); given > 0) return given;
  const std::uint64_t cpus = settings.at("ActiveProcessorCount");
  return cpus <= 8 ? cpus : 8 + (cpus - 8) * 5 / 8;
}

// A JVM starts a worker for each 43 MB of heap, unless their number was given.
std::uint64_t pause_workers(const Settings& settings, Bytes committed) {
  if (const std::uint64_t given = settings.at("ParallelGCThreads"); given > 0) return given;
  return std::min(most_workers(settings), std::max<std::uint64_t>(2, committed.count / 43'620'760));
}

double stopped_share(const Settings& settings, std::uint64_t workers) {
  constexpr double efficiency = 0.75;  // of each further worker
  const auto running = static_cast<double>(std::min(workers, settings.at("ActiveProcessorCount")));
  return 1 / (1 + efficiency * (running - 1));
}

}  // namespace gcsim::hotspot

#include "runtimes/hotspot/start_up.hpp"

#include <algorithm>

#include "runtimes/hotspot/common/settings.hpp"

namespace gcsim::hotspot {
namespace {

// SpaceAlignment
Bytes space_size_step(const Settings& all) {
  const Gc gc = collector_with(all);
  return gc == Gc::g1 ? region_size(all) : Bytes{gc == Gc::parallel ? 512U << 10 : 64U << 10};
}

// G1YoungGenSizer, and the constraints on G1's flags.
bool g1_accepts(const Settings& all) {
  const YoungFlags young(all);
  const Bytes region = region_size(all);
  const auto is_too_small = [&](Bytes size) { return size > Bytes{} && size < region; };
  // The class archive takes two, and a collection needs one to copy from and one to copy to.
  constexpr std::uint64_t least_regions = 4;
  return (all.at("NewRatio") == 0 || young.least + young.most == Bytes{}) &&
         !is_too_small(young.least) && !is_too_small(young.most) &&
         Bytes{all.at("Xmx")} >= region * least_regions &&
         (all.at("jdk") > 17 || region <= Bytes{32 << 20}) &&
         all.at("G1NewSizePercent") <= all.at("G1MaxNewSizePercent") && all.at("GCTimeRatio") > 0 &&
         all.at("ConcGCThreads") <= most_workers(all);
}

// Otherwise it refuses to start, warns on the program's own output, or takes other values.
bool jvm_accepts(const Settings& all) {
  const YoungFlags young(all);
  const Bytes most{all.at("Xmx")};
  const Bytes initial{all.at("Xms")};
  if (young.least >= initial || young.most >= most || initial > most ||
      (young.most > Bytes{} && young.least > young.most) ||
      (all.contains("MinHeapSize") && Bytes{all.at("MinHeapSize")} > initial) ||
      space_size_step(all) * all.at("SurvivorRatio") > most ||
      all.at("MinHeapFreeRatio") > all.at("MaxHeapFreeRatio") ||
      (all.at("MaxMetaspaceSize") > 0 && all.at("MetaspaceSize") > all.at("MaxMetaspaceSize")) ||
      (all.at("UseStringDeduplication") != 0 && !can_deduplicate(all)))
    return false;
  if (collector_with(all) == Gc::g1) return g1_accepts(all);
  return young.least + default_old <= most && all.at("NewRatio") > 0 &&
         !GenerationSizes(all, space_size_step(all)).is_refitted;
}

// No flag hands back to the JVM a value that the user gave, except by setting another over it.
bool can_be_said(const Settings& current, const Settings& pinned) {
  const Settings changes = changes_from(current, pinned);
  return std::ranges::none_of(changes, [&](const auto& it) {
    const HeapFlag& flag = *find_flag(it.first);
    const bool is_open = it.second == 0 && flag.spec.unit != Unit::percent &&
                         flag.spec.unit != Unit::choice &&
                         flag.default_for(collector_with(current)) == 0U;
    const bool is_implied =
        it.first == "MinHeapSize" || (it.first.ends_with("NewSize") && changes.contains("Xmn"));
    return is_open && !is_implied;
  });
}

}  // namespace

bool moves_initial_size(const Settings& changes) {
  return std::ranges::any_of(std::array{"Xmn", "Xmx", "NewSize", "MinHeapSize"},
                             [&](const char* it) { return changes.contains(it); });
}

// Settings that were left open give way to the pinned ones.
std::optional<Settings> consistent_flags(const Settings& current, Settings pinned) {
  if (current.at("Xmn") == 0 && overlaid(current, pinned).at("Xmn") == 0) pinned.erase("Xmn");
  const auto resulting = [&] {
    Settings implied = with_implied_flags(pinned);
    std::erase_if(implied, [&](const auto& it) { return !current.contains(it.first); });
    return implied;
  };
  const Settings wanted = overlaid(current, resulting());
  const Bytes young = YoungFlags(wanted).least;
  const Bytes most{wanted.at("Xmx")};
  if (young >= Bytes{wanted.at("Xms")}) {
    pinned.emplace("Xms", std::min(most, round_down(young * 3 / 2 + heap_grain, heap_grain)).count);
  } else if (Bytes{wanted.at("Xms")} > most) {
    pinned["Xms"] = most.count;
  }
  if (moves_initial_size(changes_from(current, pinned))) pinned.emplace("Xms", wanted.at("Xms"));
  if (wanted.at("MinHeapFreeRatio") > wanted.at("MaxHeapFreeRatio")) {
    const char* kept =
        pinned.contains("MinHeapFreeRatio") ? "MinHeapFreeRatio" : "MaxHeapFreeRatio";
    pinned.insert({{"MinHeapFreeRatio", wanted.at(kept)}, {"MaxHeapFreeRatio", wanted.at(kept)}});
  }
  pinned = resulting();
  // A trace does not hold across the size at which references widen.
  const bool widens = current.at("Xmx") < wide_heap && most.count >= wide_heap;
  if (widens || !can_be_said(current, pinned) || !jvm_accepts(overlaid(current, pinned))) return {};
  return pinned;
}

}  // namespace gcsim::hotspot

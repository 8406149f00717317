// The spaces of Serial and Parallel: eden and two survivor spaces with ageing, over a card-marked
// old generation. A full collection marks both and compacts them into the old one.
#pragma once

#include "heap/graph/sliding_compactor.hpp"
#include "runtimes/hotspot/common/averages.hpp"

namespace gcsim::hotspot {

// One part in so many of eden is left at the ends of threads' allocation buffers.
inline constexpr std::uint64_t wasted_in_buffers = 200;

struct Scavenge {
  AgeTable ages{};
  Bytes promoted;
  bool overflowed = false;  // the survivor space
  bool failed = false;      // some survivors found no place, and stayed where they were
};

template <Meter M>
class Generations {
 public:
  Generations(Kit<M>& kit, Bytes max_young)
      : eden(kit, Space::nursery, Address{}),
        from(kit, Space::survivor, Address{}),
        to(kit, Space::survivor, Address{}),
        old(kit, Space::mature, Address{max_young.count}),
        kit_(kit) {
    kit.barrier.choose(Logging::card);
  }

  [[nodiscard]] Bytes young_used() const { return eden.used() + from.used(); }

  void place_old(Ref object) {
    old.append(object);
    kit_.meter.store(Activity::mutator, kit_.graph[object].address(), kit_.graph[object].size());
  }

  // `expand_old` returns whether the old generation could be made to hold so much.
  template <class Expand>
  Scavenge scavenge(unsigned threshold, Bytes survivor, Expand expand_old) {
    const Bytes used_before = old.used();
    Scavenge result;
    std::vector<Ref> stranded;
    kit_.tracer.trace_young(old.used(), PromotedWeakness::strong, [&](Ref object) {
      Node& node = kit_.graph[object];
      if (node.age < threshold && to.used() + node.size() <= survivor) {
        to.copy(object);
        result.ages[++node.age] += node.size();
        return;
      }
      result.overflowed |= node.age < threshold;
      if (!expand_old(old.used() + node.size())) return stranded.push_back(object);
      kit_.meter.count(Work::tenured_object, 1);
      old.copy(object);
    });
    eden.release();
    from.release();
    for (const Ref object : stranded) eden.append(object);
    std::swap(from, to);
    result.promoted = old.used() - used_before;
    result.failed = !stranded.empty();
    kit_.statistics.promoted += to_words(result.promoted);
    return result;
  }

  // Young objects follow the old ones while they fit in `capacity`, and the rest go to the bottom
  // of eden. Dead gaps of up to `allowance` are left in place, to save moving all above them.
  void mark_compact(Bytes capacity, Bytes allowance) {
    kit_.tracer.trace_all([](Ref) {});
    const std::array live{prepare_to_slide(kit_, old), prepare_to_slide(kit_, eden),
                          prepare_to_slide(kit_, from)};
    for (const Ref object : live[0]) {
      const Bytes gap = kit_.graph[object].distance_from(old.base() + old.used());
      const bool left = gap <= allowance;
      allowance = left ? allowance - gap : Bytes{};
      slide(kit_, object, old, gap * left);
    }
    for (const std::vector<Ref>& young : std::span(live).subspan(1)) {
      for (const Ref object : young) {
        const bool fits =
            eden.used() == Bytes{} && old.used() + kit_.graph[object].size() <= capacity;
        slide(kit_, object, fits ? old : eden);
      }
    }
    if (eden.used() == Bytes{}) return;
    for (const Ref object : old.objects()) kit_.remember_young_pointers(object);
  }

  BumpSpace<M> eden, from, to, old;

 private:
  Kit<M>& kit_;
};

}  // namespace gcsim::hotspot

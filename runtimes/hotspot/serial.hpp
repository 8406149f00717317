// HotSpot's Serial collector: eden and two survivor spaces with ageing, over a card-marked old
// generation. A full collection marks both and compacts them into the old one.
#pragma once

#include "heap/graph/sliding_compactor.hpp"
#include "runtimes/hotspot/serial_sizing.hpp"

namespace gcsim {

template <Meter M>
class Serial {
 public:
  static constexpr bool generational = true;
  static constexpr bool has_metaspace = true;

  Serial(Kit<M>& kit, const Settings& settings)
      : kit_(kit), sizes_(settings), touches_ahead_(settings.at("AlwaysPreTouch") != 0) {
    kit.barrier.choose(Logging::card);
    lay_out_survivors();
    touch_ahead();
  }

  [[nodiscard]] bool is_large(Bytes size) const { return size > sizes_.eden(); }

  [[nodiscard]] Bytes room() const {
    const Bytes usable = sizes_.eden() - sizes_.eden() / wasted_in_buffers +
                         sizes_.survivor() * allocates_in_survivor_;
    return usable - std::min(usable, eden_.used());
  }

  // The old generation grows for a large object only after a full collection.
  [[nodiscard]] bool fits(Demand demand) const {
    const Bytes old = old_.used() + demand.large;
    return old <= (just_compacted_ ? sizes_.max_old() : sizes_.old()) &&
           old + eden_.used() + demand.bump <= sizes_.max_old() + sizes_.max_young();
  }

  void consume(Bytes bytes) {
    eden_.consume(bytes);
    just_compacted_ = false;
  }

  void place(Ref object, Bytes gap) {
    const Node& node = kit_.graph[object];
    if (!is_large(Bytes{node.bytes}) || !sizes_.expand_old(old_.used() + node.size()))
      return eden_.place(object, gap);
    old_.append(object);
    kit_.meter.store(Activity::mutator, node.address(), node.size());
  }

  // GenCollectedHeap::do_collection
  void collect(Urgency urgency, MajorCause cause) {
    const Bytes old_before = sizes_.old();
    if (urgency == Urgency::routine && !allocates_in_survivor_) {
      const std::optional<MajorCause> reason = try_young();
      if (!reason) return;
      cause = *reason;
    }
    kit_.begin_full(cause);
    mark_compact(urgency == Urgency::last_resort);
    sizes_.resize_old(old_.used(), old_before);
    old_.uncommit_above(sizes_.old());
    resize_young();
    allocates_in_survivor_ = eden_.used() > Bytes{} && !promotion_is_safe();
    touch_ahead();
    just_compacted_ = true;
    kit_.end(footprint());
  }

  [[nodiscard]] Footprint footprint() const {
    return {sizes_.max_young() + sizes_.max_old(), sizes_.young(), sizes_.old(), old_.used(),
            eden_.resident() + from_.resident() + to_.resident() + old_.resident()};
  }

 private:
  // One part in so many of eden is left at the ends of threads' allocation buffers.
  static constexpr std::uint64_t wasted_in_buffers = 200;
  static constexpr Bytes least_old_free{10'000};
  static constexpr std::uint64_t dead_percent = 5;    // MarkSweepDeadRatio
  static constexpr std::uint64_t thorough_every = 4;  // MarkSweepAlwaysCompactCount

  [[nodiscard]] bool promotion_is_safe() const {
    return sizes_.promotion_is_safe(eden_.used() + from_.used(), old_.used());
  }

  // Returns why a full collection must follow, if one must.
  std::optional<MajorCause> try_young() {
    if (!promotion_is_safe()) {
      sizes_.note_promotion(Bytes{});
      return MajorCause::promotion_guarantee;
    }
    const Bytes old_before = sizes_.old();
    if (!scavenge()) return MajorCause::promotion_failure;
    if (sizes_.old() > old_before) return MajorCause::heap_growth;
    if (sizes_.old() - old_.used() < least_old_free) return MajorCause::heap_full;
    resize_young();
    return {};
  }

  // Returns whether every survivor found a place. One that does not stays where it is.
  bool scavenge() {
    kit_.begin_minor(MinorCause::nursery_full);
    const Bytes used_before = old_.used();
    AgeTable ages{};
    std::vector<Ref> stranded;
    kit_.tracer.trace_young(old_.used(), PromotedWeakness::strong, [&](Ref object) {
      Node& node = kit_.graph[object];
      if (node.age < sizes_.tenuring_threshold() && to_.used() + node.size() <= sizes_.survivor()) {
        to_.copy(object);
        ages[++node.age] += node.size();
      } else if (sizes_.expand_old(old_.used() + node.size())) {
        kit_.meter.count(Work::tenured_object, 1);
        old_.copy(object);
      } else {
        stranded.push_back(object);
      }
    });
    eden_.release();
    from_.release();
    for (const Ref object : stranded) eden_.append(object);
    std::swap(from_, to_);
    if (stranded.empty()) sizes_.adapt_threshold(ages);
    sizes_.note_promotion(old_.used() - used_before);
    kit_.statistics.promoted += to_words(old_.used() - used_before);
    kit_.end(footprint());
    return stranded.empty();
  }

  // Young objects follow the old ones while they fit, and the rest go to the bottom of eden.
  void mark_compact(bool thorough) {
    kit_.tracer.trace_all([](Ref) {});
    thorough |= kit_.statistics.major_collections() % thorough_every == 0;
    Bytes allowance = thorough ? Bytes{} : sizes_.old() * dead_percent / 100;
    const std::array live{prepare_to_slide(kit_, old_), prepare_to_slide(kit_, eden_),
                          prepare_to_slide(kit_, from_)};
    // A few dead gaps are left in place, to save moving everything above them.
    for (const Ref object : live[0]) {
      const Bytes gap{raw(kit_.graph[object].address()) - raw(old_.base() + old_.used())};
      const bool left = gap <= allowance;
      allowance = left ? allowance - gap : Bytes{};
      slide(kit_, object, old_, gap * left);
    }
    for (const std::vector<Ref>& young : std::span(live).subspan(1)) {
      for (const Ref object : young) {
        const bool fits =
            eden_.used() == Bytes{} && old_.used() + kit_.graph[object].size() <= sizes_.old();
        slide(kit_, object, fits ? old_ : eden_);
      }
    }
    if (eden_.used() > Bytes{}) remember_young_pointers();
  }

  void remember_young_pointers() {
    for (const Ref object : old_.objects()) {
      const std::span<Ref> slots = kit_.graph.slots(object);
      for (std::uint32_t i = 0; i < slots.size(); ++i) {
        if (kit_.graph.is_young(slots[i])) kit_.barrier.remember(object, i);
      }
    }
  }

  void resize_young() {
    if (from_.used() > Bytes{}) return;
    sizes_.resize_young(eden_.used() == Bytes{});
    lay_out_survivors();
  }

  void touch_ahead() {
    if (!touches_ahead_) return;
    eden_.touch_up_to(sizes_.eden());
    from_.touch_up_to(sizes_.survivor());
    to_.touch_up_to(sizes_.survivor());
    old_.touch_up_to(sizes_.old());
  }

  void lay_out_survivors() {
    from_.move_to(eden_.base() + sizes_.eden());
    to_.move_to(from_.base() + sizes_.survivor());
  }

  Kit<M>& kit_;
  SerialSizing sizes_;
  bool touches_ahead_;
  BumpSpace<M> eden_{kit_, Space::nursery, Address{}};
  BumpSpace<M> from_{kit_, Space::survivor, Address{}};
  BumpSpace<M> to_{kit_, Space::survivor, Address{}};
  BumpSpace<M> old_{kit_, Space::mature, Address{sizes_.max_young().count}};
  bool allocates_in_survivor_ = false;  // while the heap is too full for young collections
  bool just_compacted_ = false;
};

}  // namespace gcsim

// HotSpot's Serial collector.
#pragma once

#include "runtimes/hotspot/common/generations.hpp"
#include "runtimes/hotspot/serial/serial_sizing.hpp"

namespace gcsim::hotspot {

template <Meter M>
class Serial {
 public:
  static constexpr bool generational = true;

  Serial(Kit<M>& kit, const Settings& settings)
      : kit_(kit),
        sizes_(settings),
        touches_ahead_(settings.at("AlwaysPreTouch") != 0),
        collects_after_growth_(settings.at("jdk") < 23),
        pretenured_(settings.at("PretenureSizeThreshold")) {
    lay_out_survivors();
    touch_ahead();
  }

  // What fits in a thread's buffer stays there, and half a buffer is left on average.
  [[nodiscard]] bool is_large(Bytes size) const {
    return size > sizes_.eden() ||
           (pretenured_ > Bytes{} && size >= std::max(pretenured_, sizes_.eden() / 100));
  }

  [[nodiscard]] Bytes room() const {
    const Bytes usable = sizes_.eden() - sizes_.eden() / wasted_in_buffers +
                         sizes_.survivor() * allocates_in_survivor_;
    return usable - std::min(usable, heap_.eden.used());
  }

  // The old generation grows for a large object only after a full collection.
  [[nodiscard]] bool fits(Demand demand) const {
    const Bytes old = heap_.old.used() + demand.large;
    return old <= (just_compacted_ ? sizes_.max_old() : sizes_.old()) &&
           old + heap_.eden.used() + demand.bump <= sizes_.max_old() + sizes_.max_young();
  }

  void consume(Bytes bytes) {
    heap_.eden.consume(bytes);
    just_compacted_ = false;
  }

  void place(Ref object, Bytes gap) {
    const Node& node = kit_.graph[object];
    const bool is_old =
        is_large(Bytes{node.bytes}) && sizes_.expand_old(heap_.old.used() + node.size());
    is_old ? heap_.place_old(object) : heap_.eden.place(object, gap);
  }

  // GenCollectedHeap::do_collection
  void collect(Urgency urgency, MajorCause cause) {
    const Bytes old_before = sizes_.old();
    // Eden is left alone if it was the old generation that had no room.
    const bool for_old = pretenured_ > Bytes{} && room() > sizes_.eden() / 20;
    if (urgency == Urgency::routine && !allocates_in_survivor_ && !for_old) {
      const std::optional<MajorCause> reason = try_young();
      if (!reason) return;
      cause = *reason;
    }
    kit_.begin_full(cause);
    const bool thorough = urgency == Urgency::last_resort ||
                          kit_.statistics.major_collections() % thorough_every == 0;
    heap_.mark_compact(sizes_.old(), thorough ? Bytes{} : sizes_.old() * dead_percent / 100);
    kit_.note_live(heap_.old.used() + heap_.eden.used(), sizes_.max_old());
    sizes_.resize_old(heap_.old.used(), old_before);
    heap_.old.uncommit_above(sizes_.old());
    resize_young();
    allocates_in_survivor_ = heap_.eden.used() > Bytes{} && !promotion_is_safe();
    touch_ahead();
    just_compacted_ = true;
    kit_.end(footprint());
  }

  [[nodiscard]] Footprint footprint() const {
    const Bytes tables = (sizes_.young() + sizes_.old() + heap_.old.resident()) / 512;
    const Bytes most = sizes_.max_young() + sizes_.max_old();
    return {most,
            sizes_.young(),
            sizes_.old(),
            heap_.old.used(),
            heap_.eden.resident() + heap_.from.resident() + heap_.to.resident() +
                heap_.old.resident() + tables,
            most + (most + sizes_.max_old()) / 512,
            sizes_.max_old()};
  }

 private:
  static constexpr Bytes least_old_free{10'000};
  static constexpr std::uint64_t dead_percent = 5;    // MarkSweepDeadRatio
  static constexpr std::uint64_t thorough_every = 4;  // MarkSweepAlwaysCompactCount

  [[nodiscard]] bool promotion_is_safe() const {
    return sizes_.promotion_is_safe(heap_.young_used(), heap_.old.used());
  }

  // Returns why a full collection must follow, if one must.
  std::optional<MajorCause> try_young() {
    if (!promotion_is_safe()) {
      sizes_.note_promotion(Bytes{});
      return MajorCause::promotion_guarantee;
    }
    const Bytes old_before = sizes_.old();
    kit_.begin_minor(MinorCause::nursery_full);
    const Scavenge done = heap_.scavenge(sizes_.tenuring_threshold(), sizes_.survivor(),
                                         [&](Bytes used) { return sizes_.expand_old(used); });
    if (!done.failed) sizes_.adapt_threshold(done.ages);
    sizes_.note_promotion(done.promoted);
    kit_.end(footprint());
    if (done.failed) return MajorCause::promotion_failure;
    if (collects_after_growth_) {
      if (sizes_.old() > old_before) return MajorCause::heap_growth;
      if (sizes_.old() - heap_.old.used() < least_old_free) return MajorCause::heap_full;
    }
    resize_young();
    return {};
  }

  void resize_young() {
    if (heap_.from.used() > Bytes{}) return;
    sizes_.resize_young(heap_.eden.used() == Bytes{});
    lay_out_survivors();
  }

  void touch_ahead() {
    if (!touches_ahead_) return;
    heap_.eden.touch_up_to(sizes_.eden());
    heap_.from.touch_up_to(sizes_.survivor());
    heap_.to.touch_up_to(sizes_.survivor());
    heap_.old.touch_up_to(sizes_.old());
  }

  void lay_out_survivors() {
    heap_.from.move_to(heap_.eden.base() + sizes_.eden());
    heap_.to.move_to(heap_.from.base() + sizes_.survivor());
  }

  Kit<M>& kit_;
  SerialSizing sizes_;
  bool touches_ahead_;
  bool collects_after_growth_;
  Bytes pretenured_;
  Generations<M> heap_{kit_, sizes_.max_young()};
  bool allocates_in_survivor_ = false;  // while the heap is too full for young collections
  bool just_compacted_ = false;
};

}  // namespace gcsim::hotspot

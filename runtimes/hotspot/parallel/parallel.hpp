// HotSpot's Parallel collector: Serial's spaces, several workers, and sizes that follow the cost.
#pragma once

#include "runtimes/hotspot/common/generations.hpp"
#include "runtimes/hotspot/parallel/adaptive_policy.hpp"

namespace gcsim::hotspot {

template <Meter M>
class Parallel {
 public:
  static constexpr bool generational = true;

  Parallel(Kit<M>& kit, const Settings& settings) : kit_(kit), settings_(settings) {
    heap_.from.move_to(Address{sizes_.max_young.count / 2});
    heap_.to.move_to(Address{sizes_.max_young.count / 4 * 3});
    touch_ahead();
  }

  [[nodiscard]] bool is_large(Bytes size) const { return size >= young_.eden() / 2; }

  [[nodiscard]] Bytes room() const {
    const Bytes usable = young_.eden() - young_.eden() / wasted_in_buffers;
    return usable - std::min(usable, heap_.eden.used());
  }

  [[nodiscard]] bool fits(Demand demand) const {
    const Bytes old = heap_.old.used() + demand.large;
    return old <= sizes_.max_old &&
           old + heap_.eden.used() + demand.bump <= sizes_.max_old + young_.eden();
  }

  void consume(Bytes bytes) { heap_.eden.consume(bytes); }

  void place(Ref object, Bytes gap) {
    const Node& node = kit_.graph[object];
    const bool is_old = is_large(Bytes{node.bytes}) && expand_old(heap_.old.used() + node.size());
    is_old ? heap_.place_old(object) : heap_.eden.place(object, gap);
  }

  // PSScavenge::invoke and PSParallelCompact::invoke
  void collect(Urgency urgency, MajorCause cause) {
    const bool by_request = is_requested(cause);
    if (urgency == Urgency::routine) {
      if (!promotion_is_safe()) {
        cause = MajorCause::promotion_guarantee;
      } else if (!scavenge(true)) {
        cause = MajorCause::promotion_failure;
      } else {
        return;
      }
    } else if (by_request && jdk_ < 23 && promotion_is_safe()) {
      scavenge(false);
    }
    compact(cause, cause == MajorCause::program || urgency == Urgency::last_resort);
  }

  [[nodiscard]] Footprint footprint() const {
    const Bytes young = std::max(young_.resident(), heap_.eden.used());
    const Bytes most = sizes_.max_young + sizes_.max_old;
    return {most,
            young_.size(),
            old_,
            heap_.old.used(),
            young + heap_.old.resident() + tables(young_.size(), old_, marked_span_),
            most + tables(sizes_.max_young, sizes_.max_old, sizes_.max_old),
            sizes_.max_old};
  }

 private:
  static constexpr Bytes workers_memory{1 << 20};

  // And not for an allocation that failed. Only that resizes the heap, or tells the policy a cost.
  static bool is_requested(MajorCause cause) {
    return cause == MajorCause::program || cause >= MajorCause::metaspace;
  }

  // Cards, where objects start, and a full collection's marks and summary.
  [[nodiscard]] Bytes tables(Bytes young, Bytes old, Bytes marked) const {
    return (young + old * 2) / 512 + marked / (jdk_ < 23 ? 28 : 56) + workers_memory;
  }

  // One survivor space is this part of the young generation.
  [[nodiscard]] std::uint64_t survivor_parts(std::uint64_t usual) const {
    return settings_.at("SurvivorRatio") > 0 ? settings_.at("SurvivorRatio") + 2 : usual;
  }
  [[nodiscard]] Bytes old_room() const {
    return (jdk_ < 21 ? old_ : sizes_.max_old) - heap_.old.used();
  }
  [[nodiscard]] bool promotion_is_safe() const {
    return std::min(policy_.expected_promotion(), heap_.young_used()) < old_room();
  }
  [[nodiscard]] bool has_free_ratios() const {
    return settings_.at("MinHeapFreeRatio") != 0 || settings_.at("MaxHeapFreeRatio") != 100;
  }

  bool expand_old(Bytes used) {
    if (used > sizes_.max_old) return false;
    old_ = std::max(old_, round_up(used, parallel_grain));
    return true;
  }

  // Returns its length.
  double end_pause() {
    const std::uint64_t workers = pause_workers(settings_, young_.size() + old_);
    kit_.meter.count(Work::minor_collection, workers - 1);
    return kit_.end(footprint(), stopped_share(settings_, workers));
  }

  // Returns whether every survivor found a place.
  bool scavenge(bool eden_was_full) {
    young_.touch_eden(heap_.eden.used());
    kit_.begin_minor(MinorCause::nursery_full);
    const Scavenge done = heap_.scavenge(policy_.tenuring_threshold(), young_.to(),
                                         [&](Bytes used) { return expand_old(used); });
    young_.flip(heap_.from.used());
    const double pause = end_pause();
    if (done.failed) return false;
    if (eden_was_full) policy_.young_collection_ended(kit_.now(), pause);
    policy_.note_survivors(heap_.from.used(), done.promoted, done.overflowed);
    if (!adapts_) return true;
    policy_.size_survivors(
        done.overflowed,
        std::max(round_down(young_limit() / survivor_parts(3), parallel_grain), parallel_grain));
    if (eden_was_full) policy_.size_eden(young_.eden(), eden_limit(), false);
    young_.resize(policy_.eden(), policy_.survivor());
    touch_ahead();
    return true;
  }

  [[nodiscard]] Bytes young_limit() const {
    const Bytes by_ratio = old_ / std::max<std::uint64_t>(settings_.at("NewRatio"), 1);
    return has_free_ratios() ? std::min(round_down(by_ratio, parallel_grain), sizes_.max_young)
                             : sizes_.max_young;
  }
  [[nodiscard]] Bytes eden_limit() const {
    return young_limit() - std::min(young_limit(), young_.from() + young_.to());
  }

  void compact(MajorCause cause, bool thorough) {
    young_.touch_eden(heap_.eden.used());
    kit_.begin_full(cause);
    const std::uint64_t number = kit_.statistics.major_collections();
    thorough |= number % 21 == 0 || (number == 3 && jdk_ < 23) || old_room() < parallel_grain;
    marked_span_ = std::max(marked_span_, heap_.old.used() + heap_.from.used());
    if (jdk_ >= 23) expand_old(std::min(heap_.old.used() + heap_.from.used(), sizes_.max_old));
    heap_.mark_compact(old_, thorough ? Bytes{} : old_ / 20);
    const Bytes live = heap_.old.used();
    kit_.note_live(live + heap_.eden.used(), sizes_.max_old);
    const double pause = end_pause();
    if (!adapts_ || is_requested(cause)) return;
    policy_.full_collection_ended(kit_.now(), pause);
    policy_.size_eden(young_.eden(), eden_limit(), true);
    policy_.size_headroom(sizes_.max_old - live);
    const auto free_at = [&](const char* ratio) {
      const std::uint64_t percent = std::min<std::uint64_t>(settings_.at(ratio), 99);
      return live * percent / (100 - percent);
    };
    Bytes free = std::max(policy_.headroom(), free_at("MinHeapFreeRatio"));
    if (settings_.at("MaxHeapFreeRatio") < 100) free = std::min(free, free_at("MaxHeapFreeRatio"));
    old_ = std::clamp(round_up(live + free, parallel_grain), sizes_.min_old, sizes_.max_old);
    heap_.old.uncommit_above(old_);
    touch_ahead();
  }

  void touch_ahead() {
    if (settings_.at("AlwaysPreTouch") == 0) return;
    young_.touch_all();
    heap_.eden.touch_up_to(young_.eden());
    heap_.old.touch_up_to(old_);
  }

  Kit<M>& kit_;
  Settings settings_;
  std::uint64_t jdk_ = settings_.at("jdk");
  bool adapts_ = settings_.at("UseAdaptiveSizePolicy") != 0;
  GenerationSizes sizes_{settings_, parallel_grain};
  YoungLayout young_{sizes_, survivor_parts(8)};
  Bytes old_ = sizes_.initial_old;
  AdaptivePolicy policy_{settings_, young_, old_};
  Generations<M> heap_{kit_, sizes_.max_young};
  Bytes marked_span_;
};

}  // namespace gcsim::hotspot

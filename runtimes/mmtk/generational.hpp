// MMTk's generational plans: a copying nursery that promotes every survivor, over any mature space,
// in a heap of fixed size.
#pragma once

#include "heap/graph/bump_space.hpp"
#include "heap/graph/large_object_space.hpp"
#include "runtimes/mmtk/settings.hpp"

namespace gcsim {

template <Meter M, class Mature>
class Generational {
 public:
  static constexpr bool generational = true;

  Generational(Kit<M>& kit, const Settings& settings)
      : kit_(kit), heap_(settings.at("heap")), mature_(kit, heap_) {
    kit.barrier.choose(static_cast<Logging>(settings.at("barrier")));
    const auto policy = static_cast<NurseryPolicy>(settings.at("nursery-policy"));
    most_ = policy == NurseryPolicy::appel ? heap_ : Bytes{settings.at("nursery")};
    least_ = policy == NurseryPolicy::fixed ? most_ : std::min(most_, Bytes{2 << 20});
  }

  [[nodiscard]] bool is_large(Bytes size) const { return size > regions::largest_small_object; }

  [[nodiscard]] Bytes room() const {
    return std::min(most_ - std::min(most_, nursery_.used()), available());
  }

  [[nodiscard]] bool fits(Demand demand) const {
    return reserved() + demand.bump * 2 + demand.large <= heap_;
  }

  void consume(Bytes bytes) { nursery_.consume(bytes); }

  void place(Ref object, Bytes gap) {
    is_large(Bytes{kit_.graph[object].bytes}) ? large_.allocate(object)
                                              : nursery_.place(object, gap);
  }

  // The whole heap is due once it leaves less than the smallest nursery.
  void collect(Urgency urgency, MajorCause cause) {
    urgency != Urgency::routine || full_is_due_ ? collect_all(urgency, cause) : collect_nursery();
    full_is_due_ = available() < least_;
    kit_.end(footprint());
  }

  [[nodiscard]] Footprint footprint() const {
    const Bytes used = mature_.used() + large_.used();
    return {heap_, std::min(most_, heap_ / 2), used, used,
            nursery_.resident() + mature_.resident() + large_.used()};
  }

 private:
  // All of the nursery may survive, so it counts twice.
  [[nodiscard]] Bytes reserved() const {
    return nursery_.used() * 2 + mature_.reserved() + large_.used();
  }
  [[nodiscard]] Bytes available() const { return (heap_ - std::min(heap_, reserved())) / 2; }

  void keep(Ref object) {
    if (large_.keep(object)) return;
    if (!kit_.graph[object].is_young()) return mature_.keep(object);
    kit_.statistics.promoted += to_words(kit_.graph[object].size());
    mature_.promote(object);
  }

  void collect_nursery() {
    kit_.begin_minor(MinorCause::nursery_full);
    kit_.tracer.trace_young(mature_.used() + large_.used(), PromotedWeakness::still_weak,
                            [&](Ref object) { keep(object); });
    nursery_.release();
    large_.sweep_young();
  }

  void collect_all(Urgency urgency, MajorCause cause) {
    kit_.begin_full(cause);
    mature_.prepare();
    kit_.tracer.trace_all([&](Ref object) { keep(object); });
    nursery_.release();
    mature_.release(urgency);
    large_.sweep_all();
  }

  Kit<M>& kit_;
  Bytes heap_;
  Bytes least_, most_;  // of the nursery
  BumpSpace<M> nursery_{kit_, Space::nursery, regions::nursery_start};
  Mature mature_;
  LargeObjectSpace<M> large_{kit_};
  bool full_is_due_ = false;
};

}  // namespace gcsim

// Drives a plan with a trace. A collection that falls due within an epoch runs at the boundary
// before it, and the rest of the epoch's allocation follows it, so that rounding does not add up.
#pragma once

#include "heap/collector.hpp"
#include "heap/graph/plan.hpp"
#include "traces/error.hpp"

namespace gcsim {

template <Meter M, Plan P>
class PlanCollector final : public Collector {
 public:
  PlanCollector(M& meter, const Settings& settings) : kit_{meter}, plan_(kit_, settings) {}

  [[gnu::flatten]] void epoch(const Epoch& epoch) override {
    if (kit_.statistics.out_of_memory) return;
    const Needs needs = needs_of(epoch);
    if (!make_room(needs)) kit_.statistics.out_of_memory = true;
    if (kit_.statistics.out_of_memory) return;
    add_objects(epoch, needs.gap);
    if (kit_.barrier.is_on()) kit_.meter.count(Work::barrier, epoch.totals.barriers);
    for (std::size_t i = 0; i < epoch.writes.size(); ++i) {
      if (i + ahead < epoch.writes.size()) graph_.expect(epoch.writes[i + ahead].object);
      apply(epoch.writes[i]);
    }
    graph_.update_roots(epoch);
  }

  void event(const Event& event) override {
    if (kit_.statistics.out_of_memory) return;
    if constexpr (requires { plan_.event(event); }) plan_.event(event);
    switch (event.kind) {
      case EventKind::major:
        if (event.amount > 0) return;  // it was the runtime's own, and is up to the plan
        [[fallthrough]];
      case EventKind::full_major: return collect(Urgency::full, MajorCause::program);
      case EventKind::compact: return collect(Urgency::last_resort, MajorCause::program);
      case EventKind::minor:
        if (P::generational) collect(Urgency::routine, MajorCause::heap_full);
        return;
      case EventKind::finaliser:
        if (const Ref object = graph_.peek(event.object); is_object(object))
          graph_.finalisable().push_back(object);
        return;
      case EventKind::soft:
        if (const Ref object = graph_.peek(event.object); is_object(object))
          graph_[object].soft = true;
        return;
      case EventKind::off_heap:
        if (event.amount == 0) kit_.note(plan_.footprint());
        return kit_.off_heap.add(graph_, graph_.peek(event.object),
                                 {Bytes{event.amount}, Bytes{event.limit}});
      case EventKind::window: kit_.in_window = true; return;
      default: return;
    }
  }

  void stand_in_for_cleaners() override { kit_.tracer.drop_payloads(); }
  void use_clock(const Clock& clock) override { kit_.wall_clock = &clock; }
  void settle() override {}

  const Statistics& statistics() override {
    kit_.note(plan_.footprint());
    kit_.statistics.allocated = to_words(kit_.clock);
    kit_.statistics.stops_when_full = !requires { P::marks_concurrently; };
    kit_.statistics.lost_references = graph_.lost_references();
    return kit_.statistics;
  }

  // Of an id that the trace has reached, unless memory ran out.
  Whereabouts find(ObjectId id) override {
    const Ref object = graph_.peek(id);
    return !is_object(object)                           ? Whereabouts::freed
           : P::generational && graph_.is_young(object) ? Whereabouts::young
                                                        : Whereabouts::old;
  }

 private:
  static constexpr std::size_t ahead = 8;
  // An object this big may leave the end of a nursery unused.
  static constexpr Bytes unsplittable{32 << 10};
  static constexpr std::uint64_t most_collections_per_epoch = 10'000;

  struct Needs {
    Bytes divisible;
    Demand whole;
    Bytes gap;  // the garbage before each object that follows some
  };

  Needs needs_of(const Epoch& epoch) {
    Bytes garbage = epoch.totals.young_bytes;
    Needs needs;
    needs.whole.objects = epoch.objects;
    std::uint64_t gaps = 1;
    for (const Object& object : epoch.objects) {
      garbage -= object.size * object.born_young();
      gaps += object.placement == Placement::young_after_gap;
      (plan_.is_large(object.size)                       ? needs.whole.large
       : !P::generational || object.size >= unsplittable ? needs.whole.bump
                                                         : needs.divisible) += object.size;
    }
    needs.divisible += garbage;
    needs.gap = gaps > 1 ? to_bytes(Words{garbage.count / gaps / word_size.count}) : Bytes{};
    return needs;
  }

  bool make_room(const Needs& needs) {
    std::uint64_t collections = 0;
    for (Bytes left = needs.divisible; left > Bytes{};) {
      const Bytes part = std::min(left, plan_.room());
      consume(part);
      if ((left -= part) == Bytes{}) break;
      if (!collect_until([&] { return plan_.room() > least_room(); }) ||
          kit_.statistics.out_of_memory)
        return false;
      if (++collections == 2) kit_.statistics.in_long_epochs += to_words(needs.divisible);
      if (collections > most_collections_per_epoch)
        throw Error("an epoch allocates over {} times what this heap holds", collections - 1);
    }
    const auto fits = [&] { return plan_.fits(needs.whole); };
    if ((needs.whole.bump > plan_.room() || !fits()) && !collect_until(fits)) return false;
    consume(needs.whole.bump);
    kit_.clock += needs.whole.large;
    return true;
  }

  // With less, a real run would do nothing but collect.
  [[nodiscard]] Bytes least_room() const {
    const Footprint now = plan_.footprint();
    return (P::generational ? std::min(now.nursery, now.limit) : now.limit) / 50;
  }

  void consume(Bytes bytes) {
    if (bytes == Bytes{}) return;
    plan_.consume(bytes);
    kit_.clock += bytes;
  }

  template <class Satisfied>
  bool collect_until(Satisfied satisfied) {
    return std::ranges::any_of(std::array{Urgency::routine, Urgency::full, Urgency::last_resort},
                               [&](Urgency urgency) {
                                 collect(urgency, MajorCause::heap_full);
                                 return kit_.statistics.out_of_memory || satisfied();
                               });
  }

  [[gnu::noinline]] void collect(Urgency urgency, MajorCause cause) {
    kit_.note(plan_.footprint());
    kit_.tracer.clear_soft_references(urgency == Urgency::last_resort &&
                                      cause == MajorCause::heap_full);
    plan_.collect(urgency, cause);
    kit_.off_heap.release(graph_, kit_.tracer.traced_all());
  }

  static bool is_weak(Kind kind, std::uint32_t slot) {
    return kind >= Kind::ephemeron && (slot == 0) == (kind == Kind::reference);
  }

  void add_objects(const Epoch& epoch, Bytes gap) {
    const std::span<const Ref> places = graph_.create(epoch.objects);
    for (std::size_t i = 0; i < places.size(); ++i)
      plan_.place(places[i], gap * (epoch.objects[i].placement == Placement::young_after_gap));
    const ObjectId* id = epoch.slots.data();
    for (const Ref object : places) {
      const Node& node = graph_[object];
      const std::span<Ref> slots = graph_.slots(object);
      for (std::uint32_t i = 0; i < slots.size(); ++i, ++id)
        slots[i] = is_weak(node.kind, i) ? graph_.peek(*id) : graph_.use(*id);
      if (!P::generational || node.is_young()) continue;
      for (std::uint32_t i = 0; i < slots.size(); ++i) {
        if (is_object(slots[i])) kit_.barrier.stored(object, i, null_ref);
      }
    }
  }

  void apply(const Write& write) {
    const Ref object = graph_.use(write.object);
    if (object == null_ref) return;
    const Node& node = graph_[object];
    if (write.slot >= node.slots) {
      throw Error("a write goes to slot {} of object {}, which has no such slot", write.slot,
                  raw(write.object));
    }
    const Ref value =
        is_weak(node.kind, write.slot) ? graph_.peek(write.value) : graph_.use(write.value);
    const Ref previous = std::exchange(graph_.slots(object)[write.slot], value);
    if (M::sees_memory) kit_.meter.store(Activity::barrier, node.address(write.slot));
    if (P::generational && !node.is_young()) kit_.barrier.stored(object, write.slot, previous);
  }

  Kit<M> kit_;
  ObjectGraph& graph_ = kit_.graph;
  P plan_;
};

}  // namespace gcsim

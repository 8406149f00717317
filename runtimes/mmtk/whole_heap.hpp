// MMTk's plans without a nursery. The program allocates in the main space, and every collection is
// of the whole heap, whose size is fixed.
#pragma once

#include "heap/graph/large_object_space.hpp"

namespace gcsim {

template <Meter M, class Main>
class WholeHeap {
 public:
  static constexpr bool generational = false;

  WholeHeap(Kit<M>& kit, const Settings& settings)
      : kit_(kit), heap_(settings.at("heap")), main_(kit, heap_) {}

  [[nodiscard]] bool is_large(Bytes size) const { return size > regions::largest_small_object; }

  [[nodiscard]] Bytes room() const {
    const Bytes taken = main_.used() * Main::cost_of_a_byte + large_.used();
    return (heap_ - std::min(heap_, taken)) / Main::cost_of_a_byte;
  }

  [[nodiscard]] bool fits(Demand demand) const {
    return main_.reserved_with(demand) + large_.used() + demand.large <= heap_;
  }

  void consume(Bytes bytes) { main_.consume(bytes); }

  void place(Ref object, Bytes gap) {
    if (!is_large(Bytes{kit_.graph[object].bytes})) return main_.place(object, gap);
    large_.allocate(object);
    kit_.graph[object].space = Space::large;
  }

  void collect(Urgency urgency, MajorCause cause) {
    kit_.begin_full(cause);
    main_.prepare();
    kit_.tracer.trace_all([&](Ref object) {
      if (!large_.keep(object)) main_.keep(object);
    });
    main_.release(urgency);
    large_.sweep_all();
    kit_.end(footprint());
  }

  [[nodiscard]] Footprint footprint() const {
    const Bytes used = main_.used() + large_.used();
    return {heap_, {}, used, used, main_.resident() + large_.used()};
  }

 private:
  Kit<M>& kit_;
  Bytes heap_;
  Main main_;
  LargeObjectSpace<M> large_{kit_};
};

}  // namespace gcsim

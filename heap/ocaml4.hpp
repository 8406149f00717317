// The collector of OCaml 4.13 and 4.14: their policy over their heap, driven by a trace.
#pragma once

#include "heap/ocaml4_heap.hpp"
#include "heap/ocaml4_policy.hpp"

namespace gcsim {

template <Meter M>
class Ocaml4 final : public TraceSink {
 public:
  Ocaml4(M& meter, LiveSettings& live, MarkLoop loop, Mapping mapping = Mapping::downwards)
      : settings_(live.values()),
        heap_(meter, settings_, loop, mapping),
        policy_(heap_, meter, live, settings_) {}

  void epoch(const Epoch& epoch) override {
    const Allocation allocation = allocation_of(epoch);
    policy_.allocate_young(allocation.young);
    if (allocation.young > settings_.minor_heap / 4) {
      policy_.statistics().in_long_epochs += allocation.young;
    }
    const std::uint64_t entries_before = heap_.fullest_table();
    heap_.run(epoch, allocation);
    if (const std::uint64_t entries = heap_.fullest_table(); entries > policy_.table_size()) {
      heap_.carry_entries(
          policy_.table_overflowed(entries, entries - entries_before, allocation.young));
    }
    if (allocation.old > Words{}) policy_.allocated_old(allocation.old);
  }

  void event(const Event& event) override {
    switch (event.kind) {
      case EventKind::finaliser: return heap_.add_finaliser(event.object);
      case EventKind::indirection: return heap_.make_indirection(event.object);
      case EventKind::array_fill:
        if (heap_.is_young(event.object)) policy_.array_filled_with_young_value();
        return;
      default:
        return policy_.event(event, [&](Bytes size, double pressure) {
          heap_.add_custom_block(event.object, size, pressure);
        });
    }
  }

  Statistics finish() {
    policy_.run_due_triggers();
    heap_.report(policy_.statistics());
    return policy_.statistics();
  }

  Ocaml4Heap<M>& heap() { return heap_; }

 private:
  Ocaml4Settings settings_;
  Ocaml4Heap<M> heap_;
  Ocaml4Policy<M, Ocaml4Heap<M>> policy_;
};

}  // namespace gcsim

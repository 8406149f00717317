// The collectors of OCaml: a version's policy over its heap, driven by a trace.
#pragma once

#include "heap/cells/generations.hpp"
#include "heap/collector.hpp"
#include "heap/settings.hpp"
#include "runtimes/ocaml/common/policy_events.hpp"
#include "runtimes/ocaml/common/steady_state.hpp"

namespace gcsim {

template <class Heap, class Policy>
class OcamlCollector final : public Collector {
 public:
  template <class M, class Rules>
  OcamlCollector(M& meter, LiveSettings& live, const Rules& rules, Mapping mapping)
      : settings_(live.values()),
        heap_(meter, settings_, rules, mapping),
        policy_(heap_, meter, live, settings_, rules) {}

  void epoch(const Epoch& epoch) override {
    const Allocation allocation = allocation_of(epoch);
    policy_.allocate_young(allocation.young, epoch.domains);
    // A second collection in one epoch finds nothing to promote.
    if (allocation.young > policy_.capacity())
      policy_.statistics().in_long_epochs += allocation.young - policy_.capacity();

    const std::uint64_t entries_before = fullest_table();
    heap_.run(epoch, allocation);
    if (const std::uint64_t entries = fullest_table(); entries > policy_.table().size()) {
      const std::uint64_t added = entries - entries_before;
      const auto overflow = policy_.table().overflowed(entries, added, allocation.young);
      policy_.statistics().bulk_overflows += overflow.in_bulk;
      policy_.table_overflowed(overflow);
      heap_.carry_entries(overflow.late_entries);
    }
    if (allocation.old > Words{}) policy_.allocated_old(allocation);
  }

  void event(const Event& event) override {
    switch (event.kind) {
      case EventKind::soft:
      case EventKind::phase_begin:
      case EventKind::phase_end: return;
      case EventKind::window:
        if (!std::exchange(is_warm_, true)) reach_steady_state(policy_, heap_);
        return;
      case EventKind::fork: policy_.statistics().inherited = heap_.fork(); return;
      case EventKind::finaliser: return heap_.add_finaliser(event.object);
      case EventKind::indirection: return heap_.make_indirection(event.object);
      case EventKind::array_fill:
        if (heap_.is_young(event.object)) policy_.array_filled_with_young_value();
        return;
      default:
        return pass_event(policy_, event, [&](Bytes size, Pressure pressure) {
          heap_.add_custom_block(event.object, size, pressure);
        });
    }
  }

  void leave_unwritten(const Unwritten& shares) override { heap_.leave_unwritten(shares); }
  void settle() override { policy_.run_due_triggers(); }

  const Statistics& statistics() override {
    heap_.report(policy_.statistics());
    return policy_.statistics();
  }

  Whereabouts find(ObjectId id) override {
    return heap_.is_young(id) ? Whereabouts::young
           : heap_.holds(id)  ? Whereabouts::old
                              : Whereabouts::freed;
  }

 private:
  // Of any one domain.
  [[nodiscard]] std::uint64_t fullest_table() const {
    return static_cast<std::uint64_t>(static_cast<double>(heap_.fullest_table()) /
                                      policy_.sharing().table_breadth);
  }

  typename Policy::TypedSettings settings_;
  Heap heap_;
  Policy policy_;
  bool is_warm_ = false;
};

}  // namespace gcsim

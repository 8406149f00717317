// OCaml 4's policy again, driven by a Summary in place of a trace.
#pragma once

#include "heap/ocaml4_summary_heap.hpp"

namespace gcsim {

template <Meter M>
Statistics run_ocaml4(const Summary& summary, Texture texture, M& meter, LiveSettings& live) {
  Ocaml4Settings settings(live.values());
  Ocaml4SummaryHeap<M> heap(summary, meter, settings, texture);
  Ocaml4Policy policy(heap, meter, live, settings);
  const auto run_until = [&](Words time) {
    policy.allocate_young(time - policy.clock());
    policy.run_due_triggers();
  };
  for (const Summary::Moment& moment : summary.moments) {
    run_until(moment.time);
    if (moment.direct > Words{}) {
      heap.allocate_direct(moment.direct, moment.largest);
      policy.allocated_old(moment.direct);
    } else if (moment.kind == EventKind::array_fill) {
      if (heap.nursery().holds(moment.object)) policy.array_filled_with_young_value();
    } else {
      policy.event(summary.event(moment), [&](Bytes size, double pressure) {
        heap.nursery().add_custom_block(moment, size, pressure);
      });
    }
  }
  run_until(summary.length);
  heap.nursery().allocate_until(summary.length);
  meter.count(Work::first_touch, heap.nursery().faults());
  heap.note_footprint();
  heap.report(policy.statistics());
  return policy.statistics();
}

}  // namespace gcsim

// An OCaml policy again, driven by a Summary in place of a trace.
#pragma once

#include "heap/settings.hpp"
#include "runtimes/ocaml/common/policy_events.hpp"
#include "runtimes/ocaml/common/steady_state.hpp"
#include "runtimes/ocaml/common/summary_nursery.hpp"

namespace gcsim {

template <class Heap, class Policy, Meter M, class Rules>
Statistics run_over_summary(const Summary& summary, Texture texture, M& meter, LiveSettings& live,
                            const Rules& rules) {
  typename Policy::TypedSettings settings(live.values());
  Heap heap(summary, meter, settings, texture, rules);
  Policy policy(heap, meter, live, settings, rules);
  const auto allocate_until = [&](Words time) {
    policy.allocate_young(time - policy.clock());
    policy.run_due_triggers();
  };
  auto shared = summary.sharing.begin();
  const auto run_until = [&](Words time) {
    for (; shared != summary.sharing.end() && shared->from <= time; ++shared) {
      allocate_until(std::max(shared->from, policy.clock()));
      policy.share(shared->sharing);
    }
    allocate_until(time);
  };
  std::optional<Statistics> prelude;
  const auto end_prelude = [&] {
    prelude = policy.statistics();
    heap.nursery().take_faults();
    meter.start_afresh();
  };

  for (const Summary::Moment& moment : summary.moments) {
    run_until(moment.time);
    if (moment.direct.old > Words{}) {
      heap.allocate_direct(moment);
      policy.allocated_old(moment.direct);
    } else if (moment.kind == EventKind::array_fill) {
      if (heap.nursery().holds(moment.object)) policy.array_filled_with_young_value();
    } else if (moment.kind == EventKind::window) {
      if (!prelude) reach_steady_state(policy, heap);
      end_prelude();
    } else if (moment.kind == EventKind::fork) {
      heap.nursery().allocate_until(moment.time);
      heap.forget_footprint();
      heap.note_footprint();
      heap.report(policy.statistics());
      policy.statistics().inherited = {policy.statistics().peak_resident,
                                       heap.nursery().resident()};
      end_prelude();
    } else {
      pass_event(policy, summary.event(moment), [&](Bytes size, Pressure pressure) {
        heap.nursery().add_custom_block(moment, size, pressure);
      });
    }
  }
  run_until(summary.length);

  heap.nursery().allocate_until(summary.length);
  meter.count(Work::first_touch, heap.nursery().take_faults());
  heap.note_footprint();
  heap.report(policy.statistics());
  policy.statistics().peak_off_heap = heap.nursery().peak_off_heap();
  if (prelude) policy.statistics().leave_out(*prelude);
  return policy.statistics();
}

template <class Heap, class Policy, Meter M, class Rules>
Bytes steady_old_heap(const Summary& fullest, M& meter, LiveSettings& live, const Rules& rules) {
  typename Policy::TypedSettings settings(live.values());
  Heap heap(fullest, meter, settings, Texture{.runs_per_dead_block = 1}, rules);
  Policy policy(heap, meter, live, settings, rules);
  heap.add_garbage(whole_words(fullest.live.front().words));
  reach_steady_state(policy, heap, fullest.most_promotion(policy.capacity()));
  heap.report(policy.statistics());
  // In time a program touches all the heap that it has.
  const Statistics& it = policy.statistics();
  return std::max(it.peak_resident, to_bytes(it.peak_heap));
}

}  // namespace gcsim

// OCaml 5's heap, object by object. A cycle sweeps the last one's garbage, and then marks.
#pragma once

#include "heap/cells/pool_heap.hpp"
#include "runtimes/ocaml/heap.hpp"
#include "runtimes/ocaml/v5/policy.hpp"

namespace gcsim {

template <Meter M>
class Ocaml5Heap : public OcamlHeap<M, PoolHeap<M>> {
  using Base = OcamlHeap<M, PoolHeap<M>>;
  using Base::marking_, Base::nursery_, Base::old_, Base::remembered_, Base::scavenger_;

 public:
  Ocaml5Heap(M& meter, const Ocaml5Settings& settings, const Ocaml5Rules& rules,
             Mapping /*mapping*/)
      : Base(
            meter,
            [](PoolHeap<M>&) {
              return MarkRules{MarkLoop::prefetching, nullptr, false, true};
            },
            rules.slot_sizes),
        settings_(settings) {
    nursery_resized();
  }

  void nursery_resized() { nursery_.resize(settings_.minor_heap); }

  // The runtime samples the heap's size only here, and at exit if it has no sample.
  Promotion collect_young(Words /*now*/) {
    scavenger_.promote_remembered(remembered_);
    scavenger_.finish(remembered_, YoungWeakness::promoted);
    this->promote_roots();
    scavenger_.scan_copies();
    peak_ = old_.peak_size();
    return this->empty_nursery();
  }

  std::int64_t advance(std::int64_t budget) {
    std::int64_t left = budget;
    if (sweeping_) {
      left = old_.sweep(left);
      sweeping_ = left <= 0;
      if (!sweeping_) this->referrers_.custom_blocks.sweep_ended();
    } else if (marking_.under_way()) {
      left = marking_.mark(left);
    } else {
      done_ = marking_.clean(left);
    }
    return budget - left;
  }

  std::int64_t take_lazy_work() { return old_.take_lazy_work(); }
  [[nodiscard]] bool cycle_is_done() const { return done_; }

  void end_cycle() { old_.begin_sweep(); }
  void compact() {
    old_.compact([&](auto destination) { this->update_referrers(destination); });
  }
  void start_cycle() {
    sweeping_ = true;
    done_ = false;
    marking_.start();
  }

  void report(Statistics& statistics) const {
    this->report_shared(statistics);
    statistics.peak_heap = peak_ > Words{} ? peak_ : old_.peak_size();
    statistics.markings_begun = statistics.markings_ended = statistics.major_collections();
    statistics.texture = old_.texture();
  }

 private:
  const Ocaml5Settings& settings_;
  bool sweeping_ = false;  // the first cycle has only ephemerons to clean
  bool done_ = false;
  Words peak_;
};

}  // namespace gcsim

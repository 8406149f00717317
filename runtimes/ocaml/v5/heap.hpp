// OCaml 5's heap, object by object. A cycle sweeps the last one's garbage, and then marks.
#pragma once

#include <cmath>

#include "heap/cells/pool_heap.hpp"
#include "runtimes/ocaml/common/heap.hpp"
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
            rules.slot_sizes, rules.idles),
        settings_(settings),
        weakness_(rules.weakness),
        marks_(!rules.idles) {
    nursery_resized();
    if (!marks_) old_.set_fresh_colour(Colour::white);
  }

  void nursery_resized() { nursery_.resize(settings_.minor_heap); }
  void share(Words touched, double busy_domains) {
    nursery_.widen(touched);
    busy_domains_ = busy_domains;
  }

  // The runtime samples the heap's size only here, and at exit if it has no sample.
  Promotion collect_young(Words /*now*/) {
    old_.set_owners(static_cast<std::size_t>(std::lround(busy_domains_)));
    scavenger_.promote_remembered(remembered_);
    scavenger_.promote_weak(remembered_, weakness_);
    this->promote_roots();
    scavenger_.finish(remembered_);
    peak_ = old_.peak_size();
    return this->empty_nursery();
  }

  std::int64_t advance(std::int64_t budget) {
    std::int64_t left = budget;
    if (sweeping_ && !marks_first()) {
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

  void end_cycle() {
    last_marked_ = marking_.marked_words();
    old_.begin_sweep();
  }
  void compact() {
    old_.compact([&](auto destination) { this->update_referrers(destination); });
  }
  void start_cycle() {
    sweeping_ = true;
    done_ = marks_ = false;
    old_.set_fresh_colour(Colour::white);
  }
  void start_marking() {
    marks_ = true;
    old_.set_fresh_colour(Colour::black);
    marking_.start();
  }
  [[nodiscard]] bool awaits_marking() const { return !sweeping_ && !marks_; }

  void report(Statistics& statistics) const {
    this->report_shared(statistics);
    statistics.peak_heap = peak_ > Words{} ? peak_ : old_.peak_size();
    statistics.markings_begun = statistics.markings_ended = statistics.major_collections();
    statistics.texture = old_.texture();
  }

 private:
  // Each domain sweeps its own pools and then marks, and whichever comes first pays the shared
  // debt. So some pools wait for their sweep until much of the marking is done.
  [[nodiscard]] bool marks_first() const {
    return marking_.under_way() &&
           marking_.marked_words().real() < old_.owners_swept() * last_marked_.real();
  }

  const Ocaml5Settings& settings_;
  YoungWeakness weakness_;
  bool marks_;             // it has begun to, in this cycle
  bool sweeping_ = false;  // the first cycle has only ephemerons to clean
  bool done_ = false;
  Words peak_;
  double busy_domains_ = 1;
  Words last_marked_;
};

}  // namespace gcsim

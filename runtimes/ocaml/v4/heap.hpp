// OCaml 4's heap, object by object: its major heap is marked and then swept, in slices.
#pragma once

#include "runtimes/ocaml/common/heap.hpp"
#include "runtimes/ocaml/v4/compactor.hpp"
#include "runtimes/ocaml/v4/growth_margin.hpp"
#include "runtimes/ocaml/v4/major_heap.hpp"
#include "runtimes/ocaml/v4/policy.hpp"

namespace gcsim {

template <Meter M>
class Ocaml4Heap : public OcamlHeap<M, MajorHeap<M>> {
  using Base = OcamlHeap<M, MajorHeap<M>>;
  using Base::marking_, Base::nursery_, Base::old_, Base::remembered_, Base::scavenger_;

 public:
  Ocaml4Heap(M& meter, const Ocaml4Settings& settings, Ocaml4Rules rules, Mapping mapping)
      : Base(
            meter,
            [&](MajorHeap<M>& old) {
              return MarkRules{rules.mark_loop, &old.chunks(), true, false};
            },
            settings, mapping),
        settings_(settings) {
    nursery_resized();
  }

  [[nodiscard]] Phase phase() const { return phase_; }
  [[nodiscard]] Words marked_words() const { return marking_.marked_words(); }
  [[nodiscard]] std::uint64_t scanned_globals() const { return marking_.scanned_globals(); }

  void nursery_resized() {
    old_.chunks().mapping_freed(nursery_.size());
    nursery_.resize(settings_.minor_heap);
  }

  Promotion collect_young(Words /*now*/) {
    this->promote_roots();
    scavenger_.promote_remembered(remembered_);
    scavenger_.finish(remembered_);
    margin_.note(old_.size(), old_.free_words());
    return this->empty_nursery();
  }

  void start_cycle() {
    phase_ = Phase::mark;
    ++cycles_;
    old_.begin_marking();
    marking_.marker().page_table().cover(old_.size() + nursery_.size());
    marking_.start();
  }

  void advance(std::int64_t budget) {
    if (phase_ == Phase::mark) {
      marking_.mark(budget);
      if (marking_.under_way()) return;
      phase_ = Phase::clean;
      if (marking_.ephemerons().empty()) begin_sweep();
    } else if (phase_ == Phase::clean) {
      if (marking_.clean(budget)) begin_sweep();
    } else if (old_.sweep(budget)) {
      this->referrers_.custom_blocks.sweep_ended();
      phase_ = Phase::idle;
    }
  }

  int compact() {
    marking_.marker().stack().shrink();
    return Compactor(this->store_, this->meter_, old_, settings_).run([&](auto destination) {
      this->update_referrers(destination);
    });
  }

  void report(Statistics& statistics) const {
    this->report_shared(statistics);
    statistics.peak_heap = old_.chunks().peak_size();
    statistics.markings_begun = cycles_;
    statistics.markings_ended = cycles_ - (phase_ == Phase::mark || phase_ == Phase::clean);
    margin_.report(settings_, statistics);
  }

 private:
  void begin_sweep() {
    phase_ = Phase::sweep;
    old_.begin_sweep();
  }

  const Ocaml4Settings& settings_;
  GrowthMargin margin_;
  Phase phase_ = Phase::idle;
  std::uint64_t cycles_ = 0;  // begun
};

}  // namespace gcsim

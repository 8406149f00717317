// OCaml 4's heap, object by object: a nursery whose survivors all move to a major heap that is
// marked and swept in slices.
#pragma once

#include "heap/compactor.hpp"
#include "heap/mutator.hpp"
#include "heap/scavenger.hpp"

namespace gcsim {

template <Meter M>
class Ocaml4Heap {
 public:
  Ocaml4Heap(M& meter, const Ocaml4Settings& settings, MarkLoop loop, Mapping mapping)
      : meter_(meter),
        settings_(settings),
        major_(store_, meter, settings, mapping),
        cycle_(store_, meter, major_, referrers_, loop) {
    nursery_resized();
  }

  // What the program does.

  void run(const Epoch& epoch, Allocation allocation) {
    mutator_.run(epoch, allocation);
    note_footprint();
  }
  [[nodiscard]] bool is_young(ObjectId id) { return store_.is_young(referrers_.names.peek(id)); }
  [[nodiscard]] bool holds(ObjectId id) { return referrers_.names.peek(id) != null_ref; }
  [[nodiscard]] std::uint64_t fullest_table() const {
    return std::max<std::uint64_t>(remembered_.entries(), remembered_.weak_slots().size());
  }

  void carry_entries(std::uint64_t count) { remembered_.add_duplicates(count); }

  void add_custom_block(ObjectId id, Bytes size, double pressure) {
    referrers_.custom_blocks.add(referrers_.names.use(id), size, pressure);
    note_footprint();
  }

  void add_finaliser(ObjectId id) {
    const Ref object = referrers_.names.use(id);
    if (object >= Store::first_young) young_finalisable_.push_back(object);
  }

  void make_indirection(ObjectId id) {
    const Ref object = referrers_.names.peek(id);
    if (object < Store::first_young || !store_.header(object).has_strong_slots()) return;
    const Header header = store_.header(object);
    store_.set_header(object, {header.words(), Layout::indirection, header.colour()});
  }

  // What the policy sees and asks for.

  [[nodiscard]] Phase phase() const { return cycle_.phase(); }
  [[nodiscard]] Words size() const { return major_.chunks().size(); }
  [[nodiscard]] Words free_words() const { return major_.free_words(); }
  [[nodiscard]] Words marked_words() const { return cycle_.marked_words(); }
  [[nodiscard]] std::uint64_t scanned_globals() const { return cycle_.scanned_globals(); }
  void nursery_resized() {
    major_.chunks().mapping_freed(nursery_.size());
    nursery_.resize(settings_.minor_heap);
  }
  void start_cycle() { cycle_.start(nursery_.size()); }
  void advance(std::int64_t budget) { cycle_.advance(budget); }

  Promotion collect_young(Words /*now*/) {
    promote_roots();
    scavenger_.finish(remembered_);
    const auto survivor = [&](Ref object) { return scavenger_.survivor(object); };
    referrers_.names.settle_recent(survivor);
    note_footprint();
    const double pressure = referrers_.custom_blocks.promote(survivor);
    remembered_.clear();
    nursery_.clear();
    return {scavenger_.take_promoted(), pressure};
  }

  int compact() {
    cycle_.heap_compacted();
    return Compactor(store_, meter_, major_, settings_).run([&](auto destination) {
      const auto update = [&](Ref& value) { value = destination(value); };
      referrers_.roots.for_each(update);
      std::ranges::for_each(referrers_.finalisable, update);
      std::ranges::for_each(cycle_.ephemerons(), update);
      referrers_.names.update_settled(destination);
      referrers_.custom_blocks.update_old(destination);
    });
  }

  void report(Statistics& statistics) const {
    statistics.peak_heap = major_.chunks().peak_size();
    statistics.peak_resident = peak_resident_;
    statistics.peak_off_heap = peak_off_heap_;
    statistics.lost_references = referrers_.names.lost_references();
  }

 private:
  // In the order of caml_oldify_local_roots. A value with a finaliser is always promoted.
  void promote_roots() {
    Roots& roots = referrers_.roots;
    roots.meter_dynamic_scan(meter_, Work::minor_root, Activity::roots);
    const auto promote = [&](Ref& root) { scavenger_.promote_root(root); };
    std::ranges::for_each(roots.take_changed(RootArea::globals), promote);
    std::ranges::for_each(roots.take_changed(RootArea::plugins), promote);
    const std::span<Ref> stack = roots.take_changed(RootArea::stack);
    std::for_each(stack.rbegin(), stack.rend(), promote);
    std::ranges::for_each(roots.take_changed(RootArea::native), promote);
    for (Ref object : young_finalisable_) {
      promote(object);
      if (store_.is_old(object)) referrers_.finalisable.push_back(object);
    }
    young_finalisable_.clear();
  }

  void note_footprint() {
    const Bytes off_heap = referrers_.custom_blocks.size();
    peak_off_heap_ = std::max(peak_off_heap_, off_heap);
    peak_resident_ =
        std::max(peak_resident_, nursery_.resident() + major_.chunks().resident() + off_heap);
  }

  M& meter_;
  const Ocaml4Settings& settings_;
  Store store_;
  Referrers referrers_;
  RememberedSet remembered_;
  std::vector<Ref> young_finalisable_;
  Nursery<M> nursery_{store_, meter_};
  MajorHeap<M> major_;
  MajorCycle<M> cycle_;
  Scavenger<M, MajorHeap<M>> scavenger_{store_, meter_, nursery_, major_};
  Mutator<M> mutator_{store_, meter_, nursery_, major_, cycle_, remembered_, referrers_};
  Bytes peak_resident_;
  Bytes peak_off_heap_;
};

}  // namespace gcsim

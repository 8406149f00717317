// What the heaps of OCaml 4 and 5 share, object by object: a nursery whose survivors all move to
// an old space, and the marking of that space.
#pragma once

#include "heap/cells/marking.hpp"
#include "heap/cells/mutator.hpp"
#include "heap/cells/scavenger.hpp"

namespace gcsim {

template <Meter M, class OldSpace>
class OcamlHeap {
 public:
  // What the program does.

  void leave_unwritten(const Unwritten& shares) { unwritten_ = shares; }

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

  void add_custom_block(ObjectId id, Bytes size, Pressure pressure) {
    referrers_.custom_blocks.add(referrers_.names.use(id), unwritten_.off_heap.written_part(size),
                                 pressure);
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

  // Dead blocks, which no trace names.
  void add_garbage(Words words) {
    constexpr std::uint32_t block = 16;
    for (std::uint64_t done = 0; done < words.count; done += block) {
      const Ref at = old_.allocate(block);
      store_.set_header(at, {block, Layout::opaque, old_.colour_at(at)});
    }
    note_footprint();
  }

  // A child's peak starts from what it inherits.
  InheritedMemory fork() {
    peak_resident_ = {};
    note_footprint();
    return {peak_resident_, nursery_.resident()};
  }

  [[nodiscard]] Words size() const { return old_.size(); }
  [[nodiscard]] Words free_words() const { return old_.free_words(); }

 protected:
  // `rules` is given the old space, and `arguments` are for its constructor.
  template <class Rules, class... Arguments>
  OcamlHeap(M& meter, Rules rules, const Arguments&... arguments)
      : meter_(meter),
        old_(store_, meter, arguments...),
        marking_(store_, meter, referrers_, rules(old_)) {}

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

  // After the scavenger has finished.
  Promotion empty_nursery() {
    const auto survivor = [&](Ref object) { return scavenger_.survivor(object); };
    referrers_.names.settle_recent(survivor);
    note_footprint();
    const Pressure pressure = referrers_.custom_blocks.promote(survivor);
    remembered_.clear();
    nursery_.clear();
    return {scavenger_.take_promoted(), pressure};
  }

  // After compaction.
  template <class Destination>
  void update_referrers(Destination destination) {
    const auto update = [&](Ref& value) { value = destination(value); };
    referrers_.roots.for_each(update);
    std::ranges::for_each(referrers_.finalisable, update);
    std::ranges::for_each(marking_.ephemerons(), update);
    referrers_.names.update_settled(destination);
    referrers_.custom_blocks.update_old(destination);
  }

  void report_shared(Statistics& statistics) const {
    statistics.heap = size();
    statistics.free = free_words();
    statistics.peak_resident = peak_resident_;
    statistics.peak_off_heap = peak_off_heap_;
    statistics.lost_references = referrers_.names.lost_references();
  }

  M& meter_;
  Store store_;
  Referrers referrers_;
  RememberedSet remembered_;
  Nursery<M> nursery_{store_, meter_};
  OldSpace old_;
  Marking<M> marking_;
  Scavenger<M, OldSpace> scavenger_{store_, meter_, nursery_, old_};

 private:
  void note_footprint() {
    const Bytes off_heap = referrers_.custom_blocks.size();
    peak_off_heap_ = std::max(peak_off_heap_, off_heap);
    peak_resident_ = std::max(peak_resident_, nursery_.resident() + old_.resident() + off_heap);
  }

  Unwritten unwritten_;
  Mutator<M, OldSpace> mutator_{store_,   meter_,      nursery_,   old_,
                                marking_, remembered_, referrers_, unwritten_.heap};
  std::vector<Ref> young_finalisable_;
  Bytes peak_resident_;
  Bytes peak_off_heap_;
};

}  // namespace gcsim

// One minor collection: every young object that is reached moves to the old space, in the order
// of caml_oldify_one and caml_oldify_mopup.
#pragma once

#include <vector>

#include "heap/cells/generations.hpp"
#include "heap/cells/miss_chain.hpp"
#include "heap/cells/nursery.hpp"
#include "heap/cells/remembered_set.hpp"

namespace gcsim {

template <Meter M, class OldSpace>
class Scavenger {
 public:
  Scavenger(Store& store, M& meter, const Nursery<M>& nursery, OldSpace& old)
      : store_(store), meter_(meter), nursery_(nursery), old_(old) {}

  void promote_root(Ref& root) {
    if (store_.is_young(root)) promote(&root, root, {});
  }

  void promote_remembered(const RememberedSet& remembered) {
    meter_.count(Work::remembered_slot, remembered.entries() + remembered.weak_slots().size());
    meter_.load(Activity::promotion, layout::remembered_set,
                to_bytes(Words{remembered.slots().size()}));
    for (const Ref slot : remembered.slots()) {
      meter_.store(Activity::promotion, store_.address(slot));
      promote_root(store_[slot]);
    }
  }

  [[gnu::flatten, gnu::noinline]] void scan_copies() {
    while (!unscanned_.empty()) {
      const auto [from, to, link] = unscanned_.back();
      unscanned_.pop_back();
      const std::uint32_t words = store_.header(to).words();
      meter_copy(from, to, words);
      const auto follow = [&, parent = link](Ref& slot) {
        if (store_.is_young(slot)) promote(&slot, slot, parent);
      };
      follow(store_[to + 1]);
      for (std::uint32_t i = 2; i < words; ++i) follow(store_[to + i] = store_[from + i]);
    }
  }

  // Promotes all that was reached so far, and what weak slots hold whether it is reached or not.
  void promote_weak(const RememberedSet& remembered, YoungWeakness weakness) {
    scan_copies();
    for (const auto [ephemeron, slot] : remembered.weak_slots()) {
      if (is_promoted(weakness, slot - (ephemeron + 1))) promote_root(store_[slot]);
    }
    scan_copies();
  }

  // Promotes all that was reached so far, and settles the weak slots.
  void finish(const RememberedSet& remembered) {
    scan_copies();
    while (promote_ephemeron_data(remembered)) scan_copies();
    update_weak_slots(remembered);
  }

  // Where an object is now, or null if it died.
  [[nodiscard]] Ref survivor(Ref object) const {
    if (!store_.is_young(object)) return object;
    return null_unless(store_.header(object).colour() == Colour::forwarded, store_[object + 1]);
  }

  Words take_promoted() {
    meter_.count(Work::promoted_word, promoted_);
    return Words{std::exchange(promoted_, 0)};
  }

 private:
  using Link = typename MissChain<M>::Link;

  struct Copy {
    Ref from;
    Ref to;
    [[no_unique_address]] Link link;
  };

  [[gnu::flatten]] void promote(Ref* slot, Ref object, Link link) {
    for (;;) {
      meter_.count(Work::young_pointer, 1);
      const Header header = store_.header(object);
      link = chain_.reach(link, nursery_.address(object), header.colour() != Colour::forwarded);
      const Ref first = store_[object + 1];
      if (header.colour() == Colour::forwarded) {
        *slot = first;
        return;
      }
      if (header.layout() != Layout::indirection || is_indirection(first)) {
        const Ref copy = *slot = copy_of(object, header);
        if (!header.has_strong_slots()) return copy_raw_words(object, copy, header);
        meter_.count(Work::promoted_field, header.words() - 1);
        slot = &store_[copy + 1];
        if (header.words() > 2) {
          *slot = first;
          return unscanned_.push_back({object, copy, link});
        }
      }
      // A block with one field is followed at once, and a forced lazy value is skipped.
      if (!store_.is_young(*slot = object = first)) return;
    }
  }

  [[nodiscard]] bool is_indirection(Ref value) const {
    return value >= Store::first_young && store_.header(value).layout() == Layout::indirection;
  }

  Ref copy_of(Ref object, Header header) {
    const Ref copy = old_.allocate(header.words());
    store_.set_header(copy, header.with(old_.colour_at(copy)));
    store_.set_header(object, header.with(Colour::forwarded));
    store_[object + 1] = copy;
    promoted_ += header.words();
    meter_.count(Work::promoted_object, 1);
    meter_.store(Activity::promotion, store_.address(copy),
                 to_bytes(Words{std::min(header.words(), 3U)}));
    return copy;
  }

  void copy_raw_words(Ref from, Ref to, Header header) {
    meter_.count(Work::promoted_raw_word, header.words() - 1);
    meter_copy(from, to, header.words());
  }

  void meter_copy(Ref from, Ref to, std::uint32_t words) {
    meter_.load(Activity::promotion, nursery_.address(from), to_bytes(Words{words}));
    meter_.store(Activity::promotion, store_.address(to), to_bytes(Words{words}));
  }

  // Here every old object counts as alive, the ephemeron itself included.
  bool promote_ephemeron_data(const RememberedSet& remembered) {
    bool promoted = false;
    for (const auto [ephemeron, slot] : remembered.weak_slots()) {
      if (slot != ephemeron + 1 || !store_.is_young(store_[slot])) continue;
      const Ref* keys = &store_[slot] + 1;
      const auto alive = [&](Ref key) { return key == null_ref || survivor(key) != null_ref; };
      if (!std::all_of(keys, keys + store_.header(ephemeron).words() - 2, alive)) continue;
      promote_root(store_[slot]);
      promoted = true;
    }
    return promoted;
  }

  void update_weak_slots(const RememberedSet& remembered) {
    for (const auto [ephemeron, slot] : remembered.weak_slots()) {
      meter_.store(Activity::promotion, store_.address(slot));
      if (!store_.is_young(store_[slot])) continue;
      meter_.load(Activity::promotion, nursery_.address(store_[slot]));
      store_[slot] = survivor(store_[slot]);
      if (store_[slot] == null_ref) store_[ephemeron + 1] = null_ref;
    }
  }

  Store& store_;
  M& meter_;
  const Nursery<M>& nursery_;
  OldSpace& old_;
  MissChain<M> chain_{meter_};
  std::vector<Copy> unscanned_;
  std::uint64_t promoted_ = 0;
};

}  // namespace gcsim

// The major collector's treatment of ephemerons and weak arrays. The cell after the header is the
// data, and the others are keys.
#pragma once

#include <algorithm>
#include <vector>

#include "heap/cells/marker.hpp"

namespace gcsim {

template <Meter M>
class Ephemerons {
 public:
  // OCaml 5 looks at the keys even when there is no data to mark.
  Ephemerons(Store& store, M& meter, bool always_reads_keys)
      : store_(store), meter_(meter), always_reads_keys_(always_reads_keys) {}

  std::vector<Ref>& all() { return all_; }

  void begin_marking() {
    waiting_ = all_;
    next_ = kept_ = 0;
  }

  [[nodiscard]] bool pass_done() const { return next_ == waiting_.size(); }

  // Marking may have reached a key since the last pass.
  void begin_pass() {
    waiting_.resize(kept_);
    next_ = kept_ = 0;
  }

  // Marks one ephemeron's data if it and all its keys are marked. Returns the budget spent.
  std::int64_t mark_next(Marker<M>& marker) {
    const Ref ephemeron = waiting_[next_++];
    meter_.count(Work::ephemeron, 1);
    meter_.load(Activity::weak, store_.address(ephemeron), to_bytes(Words{3}));
    if (!always_reads_keys_ && !store_.is_white(store_[ephemeron + 1])) return 1;
    const Ref end = ephemeron + store_.header(ephemeron).words();
    Ref key = ephemeron + 2;
    if (!store_.is_white(ephemeron)) {
      while (key < end && !is_dead(key, marker.page_table())) ++key;
      if (key == end) return key - ephemeron + (marker.darken(store_[ephemeron + 1]) > 0);
    }
    waiting_[kept_++] = ephemeron;
    return key - ephemeron + 1;
  }

  void begin_cleaning() { next_ = kept_ = 0; }

  // Forgets dead ephemerons and clears dead keys. Returns whether all are done (clean_slice).
  bool clean(std::int64_t& budget, PageTable<M>& page_table) {
    while (budget > 0) {
      if (next_ == all_.size()) {
        all_.resize(kept_);
        return true;
      }
      const Ref ephemeron = all_[next_++];
      meter_.count(Work::ephemeron, 1);
      meter_.load(Activity::weak, store_.address(ephemeron));
      const std::uint32_t words = store_.header(ephemeron).words();
      budget -= store_.is_white(ephemeron) ? 1 : words;
      if (store_.is_white(ephemeron)) continue;
      all_[kept_++] = ephemeron;
      // The data is white too if a dead key was overwritten since marking ended.
      for (Ref slot = ephemeron + 1; slot < ephemeron + words; ++slot) {
        if (is_dead(slot, page_table)) store_[slot] = store_[ephemeron + 1] = null_ref;
      }
    }
    return false;
  }

 private:
  bool is_dead(Ref slot, PageTable<M>& page_table) {
    const Ref value = store_[slot];
    meter_.count(Work::weak_slot, 1);
    meter_.load(Activity::weak, store_.address(slot));
    page_table.look_up(value);
    if (store_.is_old(value)) meter_.load(Activity::weak, store_.address(value));
    return store_.is_white(value);
  }

  Store& store_;
  M& meter_;
  bool always_reads_keys_;
  std::vector<Ref> all_;
  std::vector<Ref> waiting_;  // those whose data may yet need marking
  std::size_t next_ = 0;      // both phases filter their list in place
  std::size_t kept_ = 0;
};

}  // namespace gcsim

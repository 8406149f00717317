// OCaml 4 allows pointers out of the heap, so its marker looks each pointer up in a hash table of
// pages. Only the cost is modelled.
#pragma once

#include <bit>

#include "heap/store.hpp"

namespace gcsim {

template <Meter M>
class PageTable {
 public:
  PageTable(const Store& store, M& meter) : store_(store), meter_(meter) {}

  // There is no table until this is called. The runtime keeps it at most half full.
  void cover(Words heaps) {
    shift_ =
        std::min(shift_, 63 - static_cast<int>(std::bit_width(heaps.count / Store::page_words)));
  }

  // Other pointers go to few pages, whose entries stay in the cache.
  void look_up(Ref value) {
    if (shift_ == absent) return;
    meter_.count(Work::page_lookup, value != null_ref);
    if (!M::sees_memory || !store_.is_old(value)) return;
    const std::uint64_t page = raw(store_.address(value)) / page_size.count;
    meter_.load(Activity::page_table,
                layout::page_table + to_bytes(Words{page * 0x9e3779b97f4a7c15 >> shift_}));
  }

 private:
  const Store& store_;
  M& meter_;
  static constexpr int absent = 64;
  int shift_ = absent;
};

}  // namespace gcsim

// The marker's stack, bounded at about a thirty-second of the heap (runtime/major_gc.c). On
// overflow it keeps only the address range that it covered in each chunk, and every black object
// there is scanned again. Long lists do this, and it lengthens the cycle.
#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "heap/cells/chunks.hpp"

namespace gcsim {

template <Meter M>
class MarkStack {
 public:
  // The slots of `object` from `next` on are still to be scanned.
  struct Entry {
    Ref object;
    Ref next;
  };

  // Without `chunks` it has no bound. OCaml 5 compresses its stack, and scans nothing twice.
  MarkStack(const Store& store, M& meter, const Chunks* chunks)
      : store_(store), meter_(meter), chunks_(chunks) {}

  [[nodiscard]] bool empty() const { return count_ == 0; }
  [[nodiscard]] bool overflowed() const { return !dropped_.empty(); }

  void push(Entry entry) {
    if (count_ == entries_.size()) make_room();
    meter_.store(Activity::marking, address(count_));
    entries_[count_++] = entry;
  }

  Entry pop() {
    meter_.load(Activity::marking, address(count_ - 1));
    return entries_[--count_];
  }

  // Offers dropped objects to `push_again` until the stack is a quarter full.
  template <class Push>
  void recover(Push push_again) {
    Range& range = dropped_.begin()->second;
    for (; range.first <= range.last; range.first += store_.header(range.first).words()) {
      const Header header = store_.header(range.first);
      meter_.count(Work::rescanned_block, 1);
      meter_.load(Activity::marking, store_.address(range.first));
      if (header.colour() != Colour::black || !header.has_strong_slots()) continue;
      if (count_ >= entries_.size() / 4) return;
      push_again(range.first);
    }
    dropped_.erase(dropped_.begin());
  }

  void shrink() { entries_.resize(initial_entries); }

 private:
  static constexpr std::size_t initial_entries = 2048;
  static constexpr Words entry_size{2};

  struct Range {
    Ref first;
    Ref last;
  };

  static Address address(std::size_t index) {
    return layout::mark_stack + to_bytes(entry_size * index);
  }

  [[gnu::noinline]] void make_room() {
    if (chunks_ == nullptr || entry_size * entries_.size() < chunks_->size() / 64)
      return entries_.resize(2 * count_);
    for (const Entry entry : entries_) {
      const Ref chunk = chunks_->holding(entry.object).start;
      Range& range = dropped_.try_emplace(chunk, Range{entry.object, entry.object}).first->second;
      range = {std::min(range.first, entry.object), std::max(range.last, entry.object)};
    }
    count_ = 0;
  }

  const Store& store_;
  M& meter_;
  const Chunks* chunks_;
  std::vector<Entry> entries_ = std::vector<Entry>(initial_entries);
  std::size_t count_ = 0;
  std::map<Ref, Range> dropped_;  // by chunk
};

}  // namespace gcsim

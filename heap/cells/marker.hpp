// Blackens what is reachable, a budget at a time. A live word costs one unit of the budget.
#pragma once

#include <array>

#include "heap/cells/mark_stack.hpp"
#include "heap/cells/page_table.hpp"

namespace gcsim {

enum class MarkLoop : std::uint8_t { depth_first, prefetching };

template <Meter M>
class Marker {
 public:
  Marker(Store& store, M& meter, const Chunks* chunks, MarkLoop loop)
      : store_(store), meter_(meter), stack_(store, meter, chunks), loop_(loop) {}

  MarkStack<M>& stack() { return stack_; }
  PageTable<M>& page_table() { return page_table_; }

  // Whether anything was blackened since the last call.
  bool take_progress() { return std::exchange(progress_, false); }

  // For roots and the barrier. Returns the words newly marked (caml_darken).
  std::uint32_t darken(Ref value) {
    page_table_.look_up(value);
    if (!store_.is_old(value)) return 0;
    meter_.load(Activity::marking, store_.address(value));
    const Header header = store_.header(value);
    if (header.colour() != Colour::white) return 0;
    blacken(value, header);
    return header.words();
  }

  // Returns what is left of the budget, which is positive only if nothing is left to scan.
  std::int64_t drain(std::int64_t budget) {
    for (;;) {
      budget =
          loop_ == MarkLoop::depth_first ? drain_depth_first(budget) : drain_prefetching(budget);
      if (budget <= 0 || !stack_.overflowed()) return budget;
      stack_.recover([&](Ref object) { push(object, store_.header(object)); });
    }
  }

 private:
  // Returns the words that need no further look.
  std::uint32_t blacken(Ref object, Header header) {
    progress_ = true;
    meter_.count(Work::marked_object, 1);
    meter_.store(Activity::marking, store_.address(object));
    store_.set_header(object, header.with(Colour::black));
    return header.has_strong_slots() ? push(object, header) : header.words();
  }

  // Leading integers are passed over here, which keeps small leaves off the stack.
  std::uint32_t push(Ref object, Header header) {
    const std::uint32_t limit = std::min(header.words(), 9U);
    std::uint32_t i = 1;
    while (i < limit && (store_[object + i] == null_ref || store_.is_young(store_[object + i])))
      ++i;
    meter_.count(Work::skipped_field, i - 1);
    meter_.load(Activity::marking, store_.address(object + std::min(i, limit - 1)));
    if (i == header.words()) return i;
    meter_.count(Work::stacked_object, 1);
    // For the simulator's own sake. Cells past the object's end are harmless to read.
    for (std::uint32_t ahead = 0; ahead < 4; ++ahead) store_.prefetch(store_[object + i + ahead]);
    stack_.push({object, object + i});
    return i - 1;
  }

  // OCaml 4.13's mark_slice.
  [[gnu::flatten, gnu::noinline]] std::int64_t drain_depth_first(std::int64_t budget) {
    while (budget > 0 && !stack_.empty()) {
      const auto [object, first] = stack_.pop();
      const Ref end = object + store_.header(object).words();
      meter_.load(Activity::marking, store_.address(object));
      Ref slot = first;
      for (; slot < end && budget > 0; ++slot) budget -= 1 + follow(slot);
      meter_.count(Work::marked_field, slot - first);
      if (slot < end) stack_.push({object, slot});
      budget -= slot == end;
    }
    return budget;
  }

  std::uint32_t follow(Ref slot) {
    const Ref child = store_[slot];
    meter_.load(Activity::marking, store_.address(slot));
    page_table_.look_up(child);
    if (!store_.is_old(child)) return 0;
    meter_.load(Activity::marking, store_.address(child));
    const Header header = store_.header(child);
    if (header.layout() == Layout::indirection && !store_.is_young(store_[child + 1])) {
      store_[slot] = store_[child + 1];
    }
    return header.colour() == Colour::white ? blacken(child, header) : 0;
  }

  // OCaml 4.14's do_some_marking. Pointers wait in a queue while their targets are fetched.
  std::int64_t drain_prefetching(std::int64_t budget) {
    constexpr std::size_t capacity = 256;
    constexpr std::size_t wanted = 64;
    std::array<Ref, capacity> queue{};
    std::size_t head = 0;
    std::size_t tail = 0;
    for (std::size_t reserve = wanted;;) {
      typename MarkStack<M>::Entry entry{};
      if (tail > head + reserve) {
        entry = dequeue(queue[head++ % capacity], budget);
        if (entry.object == null_ref) continue;
      } else if (budget > 0 && !stack_.empty()) {
        entry = stack_.pop();
      } else if (std::exchange(reserve, 0) == 0) {
        return budget;
      } else {
        continue;
      }
      const Ref end = entry.object + store_.header(entry.object).words();
      for (; entry.next < end && budget > 0 && tail < head + capacity; ++entry.next, --budget) {
        const Ref child = store_[entry.next];
        meter_.count(Work::prefetched_field, 1);
        meter_.load(Activity::marking, store_.address(entry.next));
        page_table_.look_up(child);
        if (store_.is_old(child)) store_.prefetch(queue[tail++ % capacity] = child);
      }
      if (entry.next == end) continue;
      stack_.push(entry);
      reserve = wanted;
    }
  }

  // Returns the slots to scan, if there are any.
  typename MarkStack<M>::Entry dequeue(Ref object, std::int64_t& budget) {
    const Header header = store_.header(object);
    meter_.count(Work::prefetched_pointer, 1);
    meter_.store(Activity::marking, store_.address(object));
    if (header.colour() != Colour::white) return {};
    progress_ = true;
    store_.set_header(object, header.with(Colour::black));
    budget -= header.has_strong_slots() ? 1 : header.words();
    if (!header.has_strong_slots()) return {};
    return {object, object + 1};
  }

  Store& store_;
  M& meter_;
  MarkStack<M> stack_;
  PageTable<M> page_table_{store_, meter_};
  MarkLoop loop_;
  bool progress_ = false;
};

}  // namespace gcsim

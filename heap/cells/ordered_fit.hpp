// Next fit and first fit (policies 0 and 1 in runtime/freelist.c): one list of free blocks in
// address order. They differ only in where a search starts.
#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "heap/cells/chunks.hpp"

namespace gcsim {

template <Meter M>
class OrderedFit {
 public:
  OrderedFit(Store& store, M& meter, const Ref& unswept)
      : store_(store), meter_(meter), unswept_(unswept) {
    reset();
  }

  [[nodiscard]] Words free_words() const { return Words{free_words_}; }

  // Goes on from where the last search ended. Null if no block fits.
  Ref next_fit(std::uint32_t words) {
    Ref before = search(rover_, null_ref, words);
    if (before == null_ref && rover_ != sentinel) before = search(sentinel, rover_, words);
    if (before == null_ref) return null_ref;
    rover_ = before;
    return cut(before, words);
  }

  // Like the runtime, it remembers which stretches of the list hold only smaller blocks.
  Ref first_fit(std::uint32_t words) {
    const std::uint32_t least = words <= exact_classes ? words : std::bit_floor(words);
    Ref& start = starts_[words <= exact_classes ? words : exact_classes + std::bit_width(words)];
    const Ref first_candidate = search(start, null_ref, least);
    if (first_candidate == null_ref) return null_ref;
    start = first_candidate;
    const Ref before = search(start, null_ref, words);
    return before == null_ref ? null_ref : cut(before, words);
  }

  // Takes new memory.
  void add(Ref block, std::uint32_t words) {
    if (words == 1) return leave_fragment(block);
    Ref before = sentinel;
    while (next(before) != null_ref && next(before) < block) before = next(before);
    insert(before, block, words);
    if (before == swept_ && block < unswept_) swept_ = block;
  }

  void begin_sweep() {
    swept_ = sentinel;
    fragment_ = null_ref;
  }

  void sweep_past(Ref free_block) { swept_ = free_block; }

  // Merges one dead block with its free neighbours, and returns what follows.
  Ref reclaim(Ref block) {
    meter_.count(Work::swept_dead_block, 1);
    Ref end = block + size(block);
    if (fragment_ + 1 == block) block = fragment_;
    if (next(swept_) == end) {
      end += size(end);
      unlink(swept_);
    }
    if (swept_ + size(swept_) == block) {
      resize(swept_, end - swept_);
      restart_searches_from(swept_);
    } else if (end - block == 1) {
      fragment_ = block;
    } else {
      meter_.count(Work::freed_run, 1);
      insert(swept_, block, end - block);
      swept_ = block;
    }
    meter_.store(Activity::sweeping, store_.address(end - 1));
    return end;
  }

  void reset() {
    store_.set_header(sentinel, Header(0, Layout::opaque, Colour::free));
    next(sentinel) = null_ref;
    rover_ = swept_ = sentinel;
    starts_.fill(sentinel);
    highest_start_ = sentinel;
    free_words_ = 0;
  }

 private:
  static constexpr Ref sentinel = Store::first_young - 2;
  static constexpr std::uint32_t exact_classes = 16;

  Ref& next(Ref block) { return store_[block + 1]; }
  [[nodiscard]] std::uint32_t size(Ref block) const { return store_.header(block).words(); }

  // The predecessor of the first block that fits, after `before` and up to `last`.
  Ref search(Ref before, Ref last, std::uint32_t words) {
    for (; before != last && next(before) != null_ref; before = next(before)) {
      meter_.load(Activity::allocation, store_.address(next(before)));
      if (size(next(before)) >= words) {
        highest_start_ = std::max(highest_start_, before);
        return before;
      }
      meter_.count(Work::list_step, 1);
    }
    return null_ref;
  }

  Ref cut(Ref before, std::uint32_t words) {
    meter_.count(Work::list_allocation, 1);
    const Ref block = next(before);
    const std::uint32_t remnant = size(block) - words;
    if (remnant > 1) {
      resize(block, remnant);
    } else {
      unlink(before);
      leave_fragment(block);
    }
    return block + remnant;
  }

  // One word is too small for a link. The sweeper merges it once a neighbour dies.
  void leave_fragment(Ref cell) { store_.set_header(cell, {1, Layout::opaque, Colour::white}); }

  void resize(Ref block, std::uint32_t words) {
    free_words_ += std::uint64_t{words} - size(block);
    store_.set_header(block, {words, Layout::opaque, Colour::free});
  }

  void insert(Ref before, Ref block, std::uint32_t words) {
    store_.set_header(block, {words, Layout::opaque, Colour::free});
    next(block) = std::exchange(next(before), block);
    free_words_ += words;
    restart_searches_from(block);
  }

  void unlink(Ref before) {
    const Ref block = next(before);
    next(before) = next(block);
    free_words_ -= size(block);
    if (rover_ == block) rover_ = before;
    if (swept_ == block) swept_ = before;
    if (block <= highest_start_) std::ranges::replace(starts_, block, before);
  }

  // A block appeared or grew. The runtime too forgets what it knew from there on.
  void restart_searches_from(Ref block) {
    if (block > highest_start_) return;
    std::ranges::replace_if(
        starts_, [&](Ref start) { return start >= block; }, sentinel);
    highest_start_ = std::ranges::max(starts_);
  }

  Store& store_;
  M& meter_;
  const Ref& unswept_;
  Ref rover_ = sentinel;
  Ref swept_ = sentinel;  // the last free block behind the sweeper
  Ref fragment_ = null_ref;
  // By size class: no block up to and including this one is large enough.
  std::array<Ref, exact_classes + 32> starts_{};
  Ref highest_start_ = sentinel;
  std::uint64_t free_words_ = 0;
};

}  // namespace gcsim

// OCaml's default allocator (policy 2 in runtime/freelist.c): a list for each small size, and a
// tree of the larger blocks. A request is cut from the end of the smallest block that fits.
#pragma once

#include <array>
#include <bit>
#include <boost/intrusive/set.hpp>
#include <deque>
#include <vector>

#include "heap/cells/chunks.hpp"

namespace gcsim {

template <Meter M>
class BestFit {
 public:
  // `unswept` is the first cell that the sweeper has yet to reach in this cycle.
  BestFit(Store& store, M& meter, const Ref& unswept)
      : store_(store), meter_(meter), unswept_(unswept) {
    reset();
  }

  [[nodiscard]] Words free_words() const { return Words{free_words_}; }

  // Null if no block fits.
  Ref allocate(std::uint32_t words) {
    if (words > max_small) return allocate_from_tree(words);
    if (const std::uint32_t sizes = stocked_ >> words; sizes != 0) {
      const std::uint32_t found = words + std::countr_zero(sizes);
      const Ref block = pop(found);
      meter_.count(found == words ? Work::exact_fit : Work::small_split, 1);
      if (found != words) add(block, found - words);
      return block + found - words;
    }
    if (tree_.empty() || tree_.begin()->words <= max_small + words)
      return allocate_from_tree(words);
    Large& least = *tree_.begin();
    meter_.count(Work::large_split, 1);
    meter_.store(Activity::allocation, store_.address(least.block));
    least.words -= words;
    free_words_ -= words;
    store_.set_header(least.block, free_header(least.words));
    return least.block + least.words;
  }

  // Takes a remnant, or new memory. Sweeping needs the small lists in address order, so a small
  // block goes on the front of its list in white, and is taken off again before the next sweep.
  void add(Ref block, std::uint32_t words) {
    if (words > max_small) return add_to_tree(block, words);
    store_.set_header(block, Header(words, Layout::opaque, Colour::white));
    if (words == 1 || block >= unswept_) return;
    store_[link(block)] = std::exchange(store_[head(words)], block);
    if (cursors_[words] == head(words)) cursors_[words] = link(block);
    stocked_ |= 1U << words;
    free_words_ += words;
  }

  void begin_sweep() {
    last_free_ = null_ref;
    for (std::uint32_t words = 2; words <= max_small; ++words) {
      while (store_.is_white(store_[head(words)])) pop(words);
      cursors_[words] = head(words);
    }
  }

  void sweep_past(Ref free_block) { last_free_ = free_block; }

  // Merges a dead block with all the dead and free ones around it, and returns what follows.
  Ref reclaim(Ref block, Ref limit) {
    Ref start = block;
    if (last_free_ != null_ref && store_.header(last_free_).colour() == Colour::free &&
        last_free_ + store_.header(last_free_).words() == block) {
      remove(start = last_free_);
    }
    std::uint64_t dead = 0;
    for (; block < limit; block += store_.header(block).words()) {
      const Colour colour = store_.header(block).colour();
      meter_.load(Activity::sweeping, store_.address(block));
      if (colour == Colour::black) break;
      if (colour == Colour::free) remove(block);
      dead += colour == Colour::white;
    }
    meter_.count(Work::swept_dead_block, dead);
    meter_.count(Work::freed_run, 1);
    meter_.store(Activity::sweeping, store_.address(start));
    add_in_order(start, block - start);
    return block;
  }

  // Forgets every free block, and leaves them all marked as free.
  void reset() {
    for (std::uint32_t words = 2; words <= max_small; ++words) {
      while ((stocked_ >> words & 1) != 0) store_.set_header(pop(words), free_header(words));
      cursors_[words] = head(words);
    }
    tree_.clear();
    nodes_.clear();
    spare_nodes_.clear();
    free_words_ = 0;
  }

 private:
  static constexpr std::uint32_t max_small = 17;

  struct Large : boost::intrusive::set_base_hook<
                     boost::intrusive::link_mode<boost::intrusive::normal_link>> {
    std::uint32_t words = 0;
    Ref block = null_ref;
  };
  struct BySize {
    using type = std::uint32_t;
    type operator()(const Large& node) const { return node.words; }
  };

  static Ref head(std::uint32_t words) { return Store::first_list_head + words; }
  static Ref link(Ref block) { return block + 1; }
  static Header free_header(std::uint32_t words) { return {words, Layout::opaque, Colour::free}; }

  Ref pop(std::uint32_t words) {
    const Ref block = store_[head(words)];
    meter_.load(Activity::allocation, store_.address(link(block)));
    if (cursors_[words] == link(block)) cursors_[words] = head(words);
    unlink(head(words), words);
    return block;
  }

  void unlink(Ref from, std::uint32_t words) {
    store_[from] = store_[link(store_[from])];
    stocked_ &= ~(std::uint32_t{store_[head(words)] == null_ref} << words);
    free_words_ -= words;
  }

  // Moves a list's cursor on to the link before `block`.
  Ref seek(Ref block, std::uint32_t words) {
    Ref& cursor = cursors_[words];
    while (store_[cursor] != null_ref && store_[cursor] < block) cursor = link(store_[cursor]);
    return cursor;
  }

  void add_in_order(Ref block, std::uint32_t words) {
    if (words == 1) return add(block, words);
    if (words > max_small) {
      meter_.count(Work::tree_update, 1);
      return add_to_tree(block, words);
    }
    store_.set_header(block, free_header(words));
    store_[link(block)] = std::exchange(store_[seek(block, words)], block);
    cursors_[words] = link(block);
    stocked_ |= 1U << words;
    free_words_ += words;
  }

  void remove(Ref block) {
    const std::uint32_t words = store_.header(block).words();
    meter_.count(Work::swept_free_block, 1);
    if (words <= max_small) return unlink(seek(block, words), words);
    meter_.count(Work::tree_update, 1);
    remove_from_tree(nodes_[raw(store_[link(block)])]);
  }

  [[gnu::noinline]] Ref allocate_from_tree(std::uint32_t words) {
    meter_.count(Work::tree_search, 1);
    const auto best = tree_.lower_bound(words);
    if (best == tree_.end()) return null_ref;
    const Ref block = best->block;
    const std::uint32_t remnant = best->words - words;
    meter_.store(Activity::allocation, store_.address(block));
    remove_from_tree(*best);
    if (remnant > 0) add(block, remnant);
    return block + remnant;
  }

  // A large block's link cell holds the number of its node.
  void add_to_tree(Ref block, std::uint32_t words) {
    if (spare_nodes_.empty()) {
      spare_nodes_.push_back(static_cast<std::uint32_t>(nodes_.size()));
      nodes_.emplace_back();
    }
    store_[link(block)] = Ref{spare_nodes_.back()};
    Large& node = nodes_[spare_nodes_.back()];
    spare_nodes_.pop_back();
    node.words = words;
    node.block = block;
    tree_.insert(node);
    store_.set_header(block, free_header(words));
    free_words_ += words;
  }

  void remove_from_tree(Large& node) {
    tree_.erase(tree_.iterator_to(node));
    spare_nodes_.push_back(raw(store_[link(node.block)]));
    free_words_ -= node.words;
  }

  Store& store_;
  M& meter_;
  const Ref& unswept_;
  std::uint32_t stocked_ = 0;                 // a bit for each small size that has a block
  std::array<Ref, max_small + 1> cursors_{};  // each list's last link behind the sweeper
  Ref last_free_ = null_ref;
  std::uint64_t free_words_ = 0;
  std::deque<Large> nodes_;
  std::vector<std::uint32_t> spare_nodes_;
  boost::intrusive::multiset<Large, boost::intrusive::key_of_value<BySize>> tree_;
};

}  // namespace gcsim

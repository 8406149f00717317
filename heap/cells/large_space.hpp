// Blocks that OCaml 5 takes from malloc, each swept by itself.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "heap/cells/touched_pages.hpp"
#include "heap/meter.hpp"

namespace gcsim {

template <Meter M>
class LargeSpace {
 public:
  LargeSpace(Store& store, M& meter, TouchedPages& pages)
      : store_(store), meter_(meter), pages_(pages) {}

  [[nodiscard]] Words size() const { return size_; }
  [[nodiscard]] Words peak_size() const { return peak_; }
  // It grows upwards from the bottom of the old generation.
  [[nodiscard]] Ref end() const { return end_; }

  Ref allocate(std::uint32_t words, std::uint32_t written, Ref ceiling) {
    const Block block{take(span_of(words), ceiling), words, words >= least_mapped_};
    swept_.push_back(block);
    peak_ = std::max(peak_, size_ += Words{words + overhead});
    meter_.count(Work::large_block, 1);
    meter_.count(Work::first_touch, pages_.touch_buffer(block.start, words, written));
    return block.start;
  }

  // Marking is over: black turns white, and white is to be freed.
  void begin_sweep() {
    for (Block& block : swept_) {
      const Header header = store_.header(block.start);
      block.dead = header.colour() == Colour::white;
      store_.set_header(block.start, header.with(Colour::white));
    }
    unswept_.swap(swept_);
  }

  // Returns the work done, which is zero once all are swept.
  std::uint32_t sweep_one() {
    if (unswept_.empty()) return 0;
    const Block block = unswept_.back();
    unswept_.pop_back();
    meter_.count(Work::swept_large_block, 1);
    meter_.load(Activity::sweeping, store_.address(block.start));
    block.dead ? free(block) : swept_.push_back(block);
    return block.words;
  }

  // Between begin_sweep and the first sweep.
  template <class Visit>
  void for_each_object(Visit visit) const {
    for (const Block& block : unswept_) {
      if (!block.dead) visit(block.start);
    }
  }

 private:
  static constexpr std::uint32_t overhead = 2;

  struct Block {
    Ref start;
    std::uint32_t words;
    bool mapped;
    bool dead = false;
  };

  static std::uint32_t span_of(std::uint32_t words) { return (words + overhead + 2) & ~1U; }

  Ref take(std::uint32_t span, Ref ceiling) {
    const auto fit = by_size_.lower_bound({span, null_ref});
    if (fit == by_size_.end()) {
      if (ceiling - end_ < span) store_.report_full();
      return std::exchange(end_, end_ + span);
    }
    const auto [length, start] = *fit;
    remove_hole(by_start_.find(start));
    if (length > span) add_hole(start + span, length - span);
    return start;
  }

  // glibc maps a large block by itself, until one of that size, up to 32 MiB, has been freed.
  void free(Block block) {
    size_ -= Words{block.words + overhead};
    Ref start = block.start;
    Ref end = start + span_of(block.words);
    if (block.mapped) {
      const Ref first_page = start + -raw(start) % Store::page_words;
      pages_.unmap(first_page, end - first_page);
      if (block.words < 4 << 20) least_mapped_ = std::max(least_mapped_, block.words + 1);
    }
    if (const auto after = by_start_.find(end); after != by_start_.end()) end += remove_hole(after);
    if (auto before = by_start_.lower_bound(start); before != by_start_.begin()) {
      if (--before; before->first + before->second == start) start -= remove_hole(before);
    }
    if (end == end_) {
      end_ = start;
    } else {
      add_hole(start, end - start);
    }
  }

  void add_hole(Ref start, std::uint32_t length) {
    by_start_.emplace(start, length);
    by_size_.emplace(length, start);
  }

  std::uint32_t remove_hole(std::map<Ref, std::uint32_t>::iterator hole) {
    const auto [start, length] = *hole;
    by_size_.erase({length, start});
    by_start_.erase(hole);
    return length;
  }

  Store& store_;
  M& meter_;
  TouchedPages& pages_;
  std::vector<Block> swept_;
  std::vector<Block> unswept_;
  std::map<Ref, std::uint32_t> by_start_;
  std::set<std::pair<std::uint32_t, Ref>> by_size_;
  Ref end_ = store_.first_old();
  std::uint32_t least_mapped_ = 16 << 10;
  Words size_;
  Words peak_;
};

}  // namespace gcsim

// A non-moving space that grows by chunks, allocates from a free list and is swept in slices.
#pragma once

#include <limits>

#include "heap/cells/best_fit.hpp"
#include "heap/cells/ordered_fit.hpp"
#include "runtimes/ocaml/v4/settings.hpp"
#include "traces/error.hpp"

namespace gcsim {

template <Meter M>
class MajorHeap {
 public:
  MajorHeap(Store& store, M& meter, const Ocaml4Settings& settings, Mapping mapping)
      : store_(store),
        meter_(meter),
        settings_(settings),
        fit_(settings.fit),
        chunks_(store, mapping) {
    grow(settings.initial_size());
  }

  static constexpr bool unmarshals_in_one_block = true;

  [[nodiscard]] Words size() const { return chunks_.size(); }
  [[nodiscard]] Bytes resident() const { return chunks_.resident(); }
  Chunks& chunks() { return chunks_; }
  [[nodiscard]] const Chunks& chunks() const { return chunks_; }
  [[nodiscard]] Words free_words() const { return best_.free_words() + ordered_.free_words(); }

  // The caller writes the header, in the colour that colour_at gives.
  Ref allocate(std::uint32_t words) {
    Ref block = take(words);
    if (block == null_ref) block = grow_and_take(words);
    if (const std::uint32_t pages = chunks_.touch(block, words))
      meter_.count(Work::first_touch, pages);
    return block;
  }

  [[gnu::noinline]] Ref allocate_buffer(std::uint32_t words, std::uint32_t written) {
    Ref block = take(words);
    if (block == null_ref) block = grow_and_take(words);
    meter_.count(Work::first_touch, chunks_.touch_buffer(block, words, written));
    return block;
  }

  // A new block must outlive the cycle under way, so it is black unless the sweeper is past it.
  [[nodiscard]] Colour colour_at(Ref block) const {
    return block >= black_from_ ? Colour::black : Colour::white;
  }

  void begin_marking() { black_from_ = null_ref; }

  void begin_sweep() {
    const Chunk& first = chunks_.in_order().front();
    black_from_ = unswept_ = first.start;
    chunk_end_ = first.end();
    fit_ == Fit::best ? best_.begin_sweep() : ordered_.begin_sweep();
  }

  // Returns whether the sweep is over. As in sweep_slice, only the first of a run of dead blocks
  // counts against the budget when best fit merges them all at once.
  bool sweep(std::int64_t budget) {
    Ref at = unswept_;
    std::uint64_t live = 0;
    std::uint64_t live_words = 0;
    const Words free_before = free_words();
    while (budget > 0) {
      if (at == chunk_end_) {
        const Chunk* next = chunks_.first_from(at);
        at = next == nullptr ? nowhere : next->start;
        if (next == nullptr) break;
        chunk_end_ = next->end();
      }
      const Header header = store_.header(at);
      budget -= header.words();
      if (header.colour() == Colour::black) {
        ++live;
        live_words += header.words();
        meter_.store(Activity::sweeping, store_.address(at));
        store_.set_header(at, header.with(Colour::white));
        at += header.words();
      } else {
        at = sweep_unmarked(at, header);
      }
    }
    meter_.count(Work::swept_live_block, live);
    meter_.count(Work::swept_word,
                 live_words + (std::max(free_words(), free_before) - free_before).count);
    black_from_ = unswept_ = at;
    return at == nowhere;
  }

  // For the compactor, which rebuilds the free list, under the policy now set.
  void forget_free_blocks() {
    best_.reset();
    ordered_.reset();
    fit_ = settings_.fit;
  }
  void add_free_block(Ref block, std::uint32_t words) {
    fit_ == Fit::best ? best_.add(block, words) : ordered_.add(block, words);
  }

  // A header cannot describe a block of 2 GiB, so such a growth step is several chunks.
  void grow(Words words) {
    meter_.count(Work::added_page, words.count / Store::page_words);
    for (std::uint64_t left = words.count; left > 0;) {
      const Chunk chunk = chunks_.add(std::min<std::uint64_t>(left, Chunks::max_words));
      add_free_block(chunk.start, chunk.words);
      left -= chunk.words;
    }
  }

 private:
  static constexpr Ref nowhere{std::numeric_limits<std::uint32_t>::max()};

  Ref take(std::uint32_t words) {
    if (fit_ == Fit::best) [[likely]] {
      return best_.allocate(words);
    }
    return take_in_order(words);
  }

  [[gnu::noinline]] Ref take_in_order(std::uint32_t words) {
    return fit_ == Fit::next ? ordered_.next_fit(words) : ordered_.first_fit(words);
  }

  [[gnu::noinline]] Ref grow_and_take(std::uint32_t words) {
    if (words > Chunks::max_words) throw Error("a block of {} words is too large to model", words);
    grow(settings_.growth(Words{words}, chunks_.size()));
    return take(words);
  }

  Ref sweep_unmarked(Ref block, Header header) {
    meter_.load(Activity::sweeping, store_.address(block));
    if (header.colour() == Colour::white) {
      return fit_ == Fit::best ? best_.reclaim(block, chunk_end_) : ordered_.reclaim(block);
    }
    meter_.count(Work::swept_free_block, 1);
    fit_ == Fit::best ? best_.sweep_past(block) : ordered_.sweep_past(block);
    return block + header.words();
  }

  Store& store_;
  M& meter_;
  const Ocaml4Settings& settings_;
  Fit fit_;
  Chunks chunks_;
  Ref unswept_ = nowhere;
  Ref chunk_end_ = nowhere;
  Ref black_from_ = nowhere;
  BestFit<M> best_{store_, meter_, unswept_};
  OrderedFit<M> ordered_{store_, meter_, unswept_};
};

}  // namespace gcsim

// Slides the live blocks together and gives back the chunks that are no longer needed
// (runtime/compact.c). It runs between cycles, when every white block is live.
#pragma once

#include <vector>

#include "runtimes/ocaml/v4/major_heap.hpp"

namespace gcsim {

template <Meter M>
class Compactor {
 public:
  Compactor(Store& store, M& meter, MajorHeap<M>& heap, const Ocaml4Settings& settings)
      : store_(store), meter_(meter), heap_(heap), settings_(settings) {}

  // `update_roots` is given a function from old places to new ones. Returns the passes made.
  template <class UpdateRoots>
  int run(UpdateRoots update_roots) {
    slide(heap_.chunks().in_order(), update_roots);
    // One oversized chunk cannot be given back, so the runtime moves everything to a new one.
    const Words size = heap_.chunks().size();
    const Words target = settings_.compacted_size(size - heap_.free_words(), size);
    if (target >= size / 2 || target.count > Chunks::max_words) return 1;
    std::vector<Chunk> chunks = heap_.chunks().in_order();
    const Chunk fresh = heap_.chunks().add(Ocaml4Settings::whole_pages(target).count);
    store_.set_header(fresh.start, {fresh.words, Layout::opaque, Colour::free});
    chunks.insert(chunks.begin(), fresh);
    slide(chunks, update_roots);
    return 2;
  }

 private:
  // While blocks move, a block's first slot holds its destination, and its value is kept here.
  struct Move {
    Ref from;
    Ref first_slot;
  };

  template <class UpdateRoots>
  void slide(std::vector<Chunk> chunks, UpdateRoots update_roots) {
    heap_.forget_free_blocks();
    const std::vector<std::uint32_t> filled = plan(chunks);
    const auto destination = [&](Ref value) {
      return store_.is_old(value) ? store_[value + 1] : value;
    };
    update_roots(destination);
    for (Move& move : moves_) update_slots(move, destination);
    for (const Move& move : moves_) copy(move);
    moves_.clear();
    release(chunks, filled);
  }

  // Each block goes to the first chunk that has room. Returns how full each chunk will be.
  std::vector<std::uint32_t> plan(const std::vector<Chunk>& chunks) {
    std::vector<std::uint32_t> filled(chunks.size());
    std::size_t first_open = 0;
    for (const Chunk& chunk : chunks) {
      for (Ref block = chunk.start; block < chunk.end(); block += store_.header(block).words()) {
        const Header header = store_.header(block);
        meter_.count(Work::compacted_block, 1);
        meter_.load(Activity::compaction, store_.address(block));
        if (header.colour() != Colour::white || header.words() == 1) continue;
        while (chunks[first_open].words - filled[first_open] < 2) ++first_open;
        std::size_t into = first_open;
        while (chunks[into].words - filled[into] < header.words()) ++into;
        moves_.push_back(
            {block, std::exchange(store_[block + 1], chunks[into].start + filled[into])});
        filled[into] += header.words();
      }
    }
    return filled;
  }

  template <class Destination>
  void update_slots(Move& move, Destination destination) {
    const Header header = store_.header(move.from);
    if (header.layout() == Layout::opaque) return;
    meter_.count(Work::compacted_field, header.words() - 1);
    meter_.store(Activity::compaction, store_.address(move.from), to_bytes(Words{header.words()}));
    for (std::uint32_t i = 1; i < header.words(); ++i) {
      Ref& slot = i == 1 ? move.first_slot : store_[move.from + i];
      meter_.count(Work::compacted_pointer, slot != null_ref);
      if (store_.is_old(slot)) meter_.store(Activity::compaction, store_.address(slot));
      slot = destination(slot);
    }
  }

  void copy(const Move& move) {
    const Header header = store_.header(move.from);
    const Ref to = std::exchange(store_[move.from + 1], move.first_slot);
    const std::uint32_t cells = header.layout() == Layout::opaque ? 1 : header.words();
    if (to != move.from) std::copy_n(&store_[move.from], cells, &store_[to]);
    meter_.count(Work::compacted_word, header.words());
    meter_.count(Work::first_touch, heap_.chunks().touch(to, header.words()));
    meter_.load(Activity::compaction, store_.address(move.from), to_bytes(Words{header.words()}));
    meter_.store(Activity::compaction, store_.address(to), to_bytes(Words{header.words()}));
  }

  // Empty chunks stay only as far as the space overhead asks for them.
  void release(const std::vector<Chunk>& chunks, const std::vector<std::uint32_t>& filled) {
    Words live;
    Words free;
    for (std::size_t i = 0; i < chunks.size(); ++i) {
      live += Words{filled[i]};
      if (filled[i] > 0) free += Words{chunks[i].words - filled[i]};
    }
    for (std::size_t i = 0; i < chunks.size(); ++i) {
      const std::uint32_t room = chunks[i].words - filled[i];
      if (filled[i] == 0 && free >= settings_.wanted_free(live) && i > 0) {
        heap_.chunks().remove(chunks[i]);
        continue;
      }
      if (filled[i] == 0) free += Words{room};
      if (room > 0) heap_.add_free_block(chunks[i].start + filled[i], room);
    }
  }

  Store& store_;
  M& meter_;
  MajorHeap<M>& heap_;
  const Ocaml4Settings& settings_;
  std::vector<Move> moves_;
};

}  // namespace gcsim

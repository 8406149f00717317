#include "heap/cells/chunks.hpp"

#include <algorithm>

#include "traces/error.hpp"

namespace gcsim {

// A page for each chunk's own header keeps neighbours apart.
Ref Chunks::find_room(std::uint32_t words, bool from_top) const {
  for (std::size_t n = 0; n <= chunks_.size(); ++n) {
    const std::size_t above = from_top ? chunks_.size() - n : n;
    const Ref floor = above == 0 ? store_.first_old() : chunks_[above - 1].end();
    const Ref ceiling = above == chunks_.size() ? store_.end() : chunks_[above].start;
    if (ceiling - floor < words + 2 * Store::page_words) continue;
    return from_top ? ceiling - Store::page_words - words : floor + Store::page_words;
  }
  store_.report_full();
}

void Chunks::mapping_freed(Words size) {
  if (size <= Words{4 << 20}) least_mapped_ = std::max(least_mapped_, size);
}

Chunk Chunks::add(std::uint32_t words) {
  const bool mapped = Words{words} > least_mapped_;
  const Chunk chunk{find_room(words, mapped && mapping_ == Mapping::downwards), words, mapped};
  chunks_.insert(std::ranges::lower_bound(chunks_, chunk.start, {}, &Chunk::start), chunk);
  size_ += Words{words};
  peak_ = std::max(peak_, size_);
  return chunk;
}

void Chunks::remove(Chunk chunk) {
  std::erase_if(chunks_, [&](Chunk other) { return other.start == chunk.start; });
  size_ -= Words{chunk.words};
  if (chunk.mapped) mapping_freed(Words{chunk.words});
  pages_.unmap(chunk.start, chunk.words);
}

const Chunk* Chunks::first_from(Ref start) const {
  const auto found = std::ranges::lower_bound(chunks_, start, {}, &Chunk::start);
  return found == chunks_.end() ? nullptr : &*found;
}

const Chunk& Chunks::holding(Ref cell) const {
  return *std::prev(std::ranges::upper_bound(chunks_, cell, {}, &Chunk::start));
}

}  // namespace gcsim

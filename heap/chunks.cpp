#include "heap/chunks.hpp"

#include <algorithm>

#include "traces/error.hpp"

namespace gcsim {

Chunk Chunks::add(std::uint32_t words) {
  // A page for the chunk's own header keeps neighbours apart.
  const std::uint64_t needed = std::uint64_t{words} + 2 * Store::page_words;
  auto above = chunks_.end();
  const auto ceiling = [&] { return above == chunks_.end() ? store_.end() : above->start; };
  while (above != chunks_.begin() && ceiling() - std::prev(above)->end() < needed) --above;
  if (ceiling() - store_.first_old() < needed) {
    throw Error("the simulated heap outgrew the simulator's limit of {} MiB",
                to_bytes(Words{store_.end() - store_.first_old()}).count >> 20);
  }
  const Chunk chunk{ceiling() - Store::page_words - words, words};
  chunks_.insert(above, chunk);
  touched_.resize(std::max(touched_.size(), page(chunk.start) + 1));
  size_ += Words{words};
  peak_ = std::max(peak_, size_);
  return chunk;
}

void Chunks::remove(Chunk chunk) {
  std::erase_if(chunks_, [&](Chunk other) { return other.start == chunk.start; });
  size_ -= Words{chunk.words};
  for (std::size_t i = page(chunk.end() - 1); i <= page(chunk.start); ++i) {
    resident_pages_ -= std::exchange(touched_[i], 0);
  }
  store_.discard(chunk.start, chunk.words);
}

const Chunk* Chunks::first_from(Ref start) const {
  const auto found = std::ranges::lower_bound(chunks_, start, {}, &Chunk::start);
  return found == chunks_.end() ? nullptr : &*found;
}

const Chunk& Chunks::holding(Ref cell) const {
  return *std::prev(std::ranges::upper_bound(chunks_, cell, {}, &Chunk::start));
}

std::uint32_t Chunks::touch_pages(Ref start, std::uint32_t words) {
  std::uint32_t fresh = 0;
  for (std::size_t i = page(start + words - 1); i <= page(start); ++i) {
    fresh += 1 - std::exchange(touched_[i], 1);
  }
  resident_pages_ += fresh;
  return fresh;
}

}  // namespace gcsim

// The pieces of memory that make up the major heap, and which of their pages were ever touched.
#pragma once

#include <cstdint>

#include <vector>

#include "heap/cells/touched_pages.hpp"
#include "heap/collector.hpp"

namespace gcsim {

struct Chunk {
  Ref start;
  std::uint32_t words;
  bool mapped;

  [[nodiscard]] Ref end() const { return start + words; }
};

class Chunks {
 public:
  static constexpr std::uint32_t max_words =
      Header::max_words / Store::page_words * Store::page_words;

  Chunks(Store& store, Mapping mapping) : store_(store), mapping_(mapping), pages_(store) {}

  // Addresses matter, because the sweeper goes upwards and misses a chunk that appears behind it.
  // They are glibc's: a large request is mapped as high as there is room, and a small one comes
  // from the bottom. Freeing a mapping of up to 32 MiB makes that size count as small.
  Chunk add(std::uint32_t words);
  void mapping_freed(Words size);
  void remove(Chunk chunk);

  [[nodiscard]] const std::vector<Chunk>& in_order() const { return chunks_; }
  // Null if there is none.
  [[nodiscard]] const Chunk* first_from(Ref start) const;
  [[nodiscard]] const Chunk& holding(Ref cell) const;

  [[nodiscard]] Words size() const { return size_; }
  [[nodiscard]] Words peak_size() const { return peak_; }
  [[nodiscard]] Bytes resident() const { return pages_.resident(); }
  std::uint32_t touch(Ref start, std::uint32_t words) { return pages_.touch(start, words); }
  std::uint32_t touch_buffer(Ref start, std::uint32_t words, std::uint32_t written) {
    return pages_.touch_buffer(start, words, written);
  }

 private:
  [[nodiscard]] Ref find_room(std::uint32_t words, bool from_top) const;

  Store& store_;
  Mapping mapping_;
  TouchedPages pages_;
  std::vector<Chunk> chunks_;
  Words least_mapped_{16 << 10};
  Words size_;
  Words peak_;
};

}  // namespace gcsim

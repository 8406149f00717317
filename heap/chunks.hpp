// The pieces of memory that make up the major heap, and which of their pages were ever touched.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <vector>

#include "heap/store.hpp"

namespace gcsim {

struct Chunk {
  Ref start;
  std::uint32_t words;
  bool mapped;

  [[nodiscard]] Ref end() const { return start + words; }
};

// Where the system puts a new mapping. Linux goes down, except in its legacy layout or under
// valgrind.
enum class Mapping : std::uint8_t { downwards, upwards };

class Chunks {
 public:
  static constexpr std::uint32_t max_words =
      Header::max_words / Store::page_words * Store::page_words;

  Chunks(Store& store, Mapping mapping);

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
  [[nodiscard]] Bytes resident() const { return page_size * resident_pages_; }

  // Returns how many of the pages were touched for the first time.
  std::uint32_t touch(Ref start, std::uint32_t words) {
    if (words <= Store::page_words && (touched_[page(start)] & touched_[page(start + words - 1)])) {
      return 0;
    }
    return touch_pages(start, words);
  }

 private:
  static std::size_t page(Ref cell) { return cell / Store::page_words; }
  [[nodiscard]] Ref find_room(std::uint32_t words, bool from_top) const;
  std::uint32_t touch_pages(Ref start, std::uint32_t words);

  Store& store_;
  Mapping mapping_;
  std::vector<Chunk> chunks_;
  Words least_mapped_{16 << 10};
  // One for each page, zeroed by the host on demand. Not bytes, which would alias everything.
  std::unique_ptr<std::uint16_t[], decltype(&std::free)> touched_;
  std::uint64_t resident_pages_ = 0;
  Words size_;
  Words peak_;
};

}  // namespace gcsim

// The pieces of memory that make up the major heap, and which of their pages were ever touched.
#pragma once

#include <cstdint>
#include <vector>

#include "heap/store.hpp"

namespace gcsim {

struct Chunk {
  Ref start;
  std::uint32_t words;

  [[nodiscard]] Ref end() const { return start + words; }
};

class Chunks {
 public:
  static constexpr std::uint32_t max_words =
      Header::max_words / Store::page_words * Store::page_words;

  explicit Chunks(Store& store) : store_(store) {}

  // Takes the highest free addresses, as mmap does. So the sweeper, which goes upwards, does not
  // reach a chunk that was added after it set out.
  Chunk add(std::uint32_t words);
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
  [[nodiscard]] std::size_t page(Ref cell) const {
    return (store_.end() - 1 - cell) / Store::page_words;
  }
  std::uint32_t touch_pages(Ref start, std::uint32_t words);

  Store& store_;
  std::vector<Chunk> chunks_;
  std::vector<std::uint16_t> touched_;  // not bytes, which would alias everything
  std::uint64_t resident_pages_ = 0;
  Words size_;
  Words peak_;
};

}  // namespace gcsim

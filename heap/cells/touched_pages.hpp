// Which pages of the old generation are resident.
#pragma once

#include <cstdlib>
#include <memory>
#include <utility>

#include "heap/store.hpp"

namespace gcsim {

class TouchedPages {
 public:
  explicit TouchedPages(Store& store)
      : store_(store),
        touched_(static_cast<std::uint16_t*>(std::calloc(page(store.end()), sizeof(std::uint16_t))),
                 std::free) {
    if (touched_ == nullptr) throw std::bad_alloc();
  }

  [[nodiscard]] Bytes resident() const { return page_size * resident_; }

  // Returns how many of the pages were touched for the first time.
  std::uint32_t touch(Ref start, std::uint32_t words) {
    if (words <= Store::page_words && (touched_[page(start)] & touched_[page(start + words - 1)]))
      return 0;
    return touch_all(start, words);
  }

  // The runtime itself writes a buffer's first and last words.
  std::uint32_t touch_buffer(Ref start, std::uint32_t words, std::uint32_t written) {
    return touch(start, std::max(written, 2U)) + touch(start + words - 1, 1);
  }

  // Of whole pages.
  void unmap(Ref start, std::uint32_t words) {
    for (std::size_t i = page(start); i < page(start + words); ++i)
      resident_ -= std::exchange(touched_[i], 0);
    store_.discard(start, words);
  }

 private:
  static std::size_t page(Ref cell) { return raw(cell) / Store::page_words; }

  [[gnu::noinline]] std::uint32_t touch_all(Ref start, std::uint32_t words) {
    std::uint32_t fresh = 0;
    for (std::size_t i = page(start); i <= page(start + words - 1); ++i)
      fresh += 1 - std::exchange(touched_[i], 1);
    resident_ += fresh;
    return fresh;
  }

  Store& store_;
  // One for each page, zeroed by the host on demand. Not bytes, which would alias everything.
  std::unique_ptr<std::uint16_t[], decltype(&std::free)> touched_;
  std::uint64_t resident_ = 0;
};

}  // namespace gcsim

// The simulated heap's contents: a 32-bit cell for each simulated word. An object is a header and
// its slots, at its real place among its neighbours, so the collectors here are real ones at half
// the size. Young objects have the low cells, and the old generation the rest.
#pragma once

#include <cstdint>
#include <utility>

#include "heap/meter.hpp"
#include "heap/ref.hpp"

namespace gcsim {

enum class Colour : std::uint8_t { white, black, free, forwarded };
enum class Layout : std::uint8_t { scanned, indirection, opaque, ephemeron };

class Header {
 public:
  static constexpr std::uint32_t max_words = (1U << 28) - 1;

  constexpr explicit Header(std::uint32_t cell) : cell_(cell) {}
  constexpr Header(std::uint32_t words, Layout layout, Colour colour)
      : cell_(words << 4 | ordinal(layout) << 2 | ordinal(colour)) {}

  [[nodiscard]] constexpr std::uint32_t words() const { return cell_ >> 4; }  // header included
  [[nodiscard]] constexpr Layout layout() const { return static_cast<Layout>(cell_ >> 2 & 3); }
  [[nodiscard]] constexpr Colour colour() const { return static_cast<Colour>(cell_ & 3); }
  [[nodiscard]] constexpr bool has_strong_slots() const { return layout() < Layout::opaque; }
  [[nodiscard]] constexpr Header with(Colour colour) const {
    return Header((cell_ & ~3U) | ordinal(colour));
  }
  [[nodiscard]] constexpr std::uint32_t cell() const { return cell_; }

 private:
  std::uint32_t cell_;
};

class Store {
 public:
  static constexpr Ref first_list_head{2};  // free lists keep their heads in cells too
  static constexpr Ref first_young{64};
  static constexpr std::uint32_t page_words = page_size.count / word_size.count;

  Store();
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store();

  Ref& operator[](Ref cell) { return cells_[raw(cell)]; }
  Ref operator[](Ref cell) const { return cells_[raw(cell)]; }

  void prefetch(Ref cell) const { __builtin_prefetch(cells_ + raw(cell)); }

  [[nodiscard]] Header header(Ref object) const { return Header(raw((*this)[object])); }
  void set_header(Ref object, Header header) { (*this)[object] = Ref{header.cell()}; }
  [[nodiscard]] bool is_white(Ref value) const {
    return is_old(value) && header(value).colour() == Colour::white;
  }

  [[nodiscard]] Ref first_old() const { return first_old_; }
  [[nodiscard]] Ref end() const { return end_; }
  [[nodiscard]] bool is_old(Ref value) const { return value >= first_old_; }
  [[nodiscard]] bool is_young(Ref value) const {
    return value - first_young < first_old_ - first_young;
  }

  // Of a cell of the old generation.
  [[nodiscard]] Address address(Ref cell) const {
    return Address{raw(layout::heap_end) - word_size.count * (end_ - cell)};
  }

  [[noreturn]] void report_full() const;
  // Gives whole pages back to the host.
  void discard(Ref start, std::uint32_t cells);

 private:
  Ref* cells_ = nullptr;
  Ref first_old_{};
  Ref end_{};
};

}  // namespace gcsim

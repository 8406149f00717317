// The size past which OCaml's remembered set asks for a minor collection.
#pragma once

#include <algorithm>

#include "traces/units.hpp"

namespace gcsim {

class TableLimit {
 public:
  struct Overflow {
    bool in_bulk;
    std::uint64_t late_entries;  // those that belong after the collection
    Words ago;                   // how long before the epoch's end it was due
  };

  explicit TableLimit(Words minor_heap) : size_(minor_heap.count / 8) {}

  [[nodiscard]] std::uint64_t size() const { return size_; }

  // The set passed its size in the last epoch, of `length`, which added `added` of its `entries`.
  Overflow overflowed(std::uint64_t entries, std::uint64_t added, Words length) {
    if (added <= length.count / 2) {
      const std::uint64_t late = std::min(entries - size_, added);
      return {false, late, length * late / std::max<std::uint64_t>(added, 1)};
    }
    // Too many to have had an allocation each: a primitive stored them, and no collection could
    // interrupt it. If it overshot a reserve of 256, the table doubled for good. An epoch may hold
    // several primitives, so only a large excess proves that.
    while (entries > size_ + 4096) size_ *= 2;
    return {true, 0, Words{}};
  }

 private:
  std::uint64_t size_;
};

}  // namespace gcsim

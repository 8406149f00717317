// What is resident of a program's blocks outside the heap.
//
// Some are written only in part. `malloc` keeps the pages of a freed one, and the next block there
// writes others, so in time all the room that they ever took at once becomes resident.
#pragma once

#include <algorithm>
#include <cmath>

#include "traces/units.hpp"

namespace gcsim {

struct NativeBlock {
  Bytes written;
  Bytes size{};  // zero if all of it is written
};

class NativeMemory {
 public:
  void add(NativeBlock block) {
    if (block.size == Bytes{}) return void(whole_ += block.written);
    written_ += block.written;
    ever_written_ += block.written;
    most_room_ = std::max(most_room_, room_ += block.size);
  }

  void free(NativeBlock block) {
    (block.size == Bytes{} ? whole_ : written_) -= block.written;
    room_ -= block.size;
  }

  [[nodiscard]] Bytes resident() const {
    if (most_room_ == Bytes{}) return whole_;
    // As if the writes had fallen at random places.
    const double hit = -most_room_.real() * std::expm1(-ever_written_.real() / most_room_.real());
    return whole_ + std::max(written_, Bytes{static_cast<std::uint64_t>(hit)});
  }

 private:
  Bytes whole_;
  Bytes written_, ever_written_, room_, most_room_;  // of the others
};

}  // namespace gcsim

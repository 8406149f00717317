// Objects that own memory outside the heap, which is freed when they are.
#pragma once

#include <vector>

#include "heap/statistics.hpp"
#include "heap/store.hpp"

namespace gcsim {

class CustomBlocks {
 public:
  // `pressure` is what the block costs if it is promoted.
  void add(Ref object, Bytes size, Pressure pressure) {
    young_.push_back({object, size, pressure});
    size_ += size;
  }

  [[nodiscard]] Bytes size() const { return size_; }

  // `moved` gives an object's new place, or null if it died. Returns the survivors' pressure.
  template <class Moved>
  Pressure promote(Moved moved) {
    Pressure pressure;
    for (Block block : young_) {
      block.object = moved(block.object);
      if (block.object == null_ref) {
        size_ -= block.size;
        continue;
      }
      pressure += block.pressure;
      if (block.size > Bytes{}) old_.push_back(block);
    }
    young_.clear();
    return pressure;
  }

  // The dead ones' memory is freed only as the sweeper reaches them.
  template <class Moved>
  void update_old(Moved moved) {
    for (Block& block : old_) {
      block.object = moved(block.object);
      if (block.object == null_ref) unswept_ += block.size;
    }
    std::erase_if(old_, [](const Block& block) { return block.object == null_ref; });
  }

  void sweep_ended() { size_ -= std::exchange(unswept_, Bytes{}); }

 private:
  struct Block {
    Ref object;
    Bytes size;
    Pressure pressure;
  };

  std::vector<Block> young_;
  std::vector<Block> old_;
  Bytes size_;
  Bytes unswept_;
};

}  // namespace gcsim

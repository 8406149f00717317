// Hands out a space's blocks, which are all of one size. Freed ones are used again first.
#pragma once

#include "heap/graph/bump_space.hpp"
#include "heap/graph/regions.hpp"

namespace gcsim {

class BlockPool {
 public:
  explicit BlockPool(Bytes block_size) : block_size_(block_size) {}

  [[nodiscard]] Bytes used() const { return block_size_ * (count_ - spare_.size()); }
  [[nodiscard]] Bytes resident() const { return pages_.resident(); }
  // Blocks are numbered from zero, up to the most that there have ever been.
  [[nodiscard]] std::uint32_t count() const { return count_; }

  static Bytes offset_of(const Node& node) {
    return Bytes{raw(node.address()) - raw(regions::mature_start)};
  }

  template <Meter M>
  std::uint32_t take(Kit<M>& kit) {
    if (spare_.empty()) {
      pages_.reach(block_size_ * (count_ + 1), kit);
      return count_++;
    }
    const std::uint32_t block = spare_.back();
    spare_.pop_back();
    return block;
  }

  // Frees every block but those that are `in_use`.
  template <class InUse>
  void keep_only(InUse in_use) {
    spare_.clear();
    for (std::uint32_t block = count_; block-- > 0;) {
      if (!in_use(block)) spare_.push_back(block);
    }
  }

 private:
  Bytes block_size_;
  std::uint32_t count_ = 0;
  std::vector<std::uint32_t> spare_;
  HighWater pages_;
};

}  // namespace gcsim

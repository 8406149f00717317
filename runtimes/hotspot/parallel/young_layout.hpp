// Where Parallel's young spaces lie (PSYoungGen). The occupied survivor space cannot move, so the
// boundaries lag behind the sizes that are wanted.
#pragma once

#include <vector>

#include "runtimes/hotspot/common/settings.hpp"

namespace gcsim::hotspot {

inline constexpr Bytes parallel_grain{512 << 10};

class YoungLayout {
 public:
  YoungLayout(const GenerationSizes& sizes, std::uint64_t survivor_ratio);

  [[nodiscard]] Bytes size() const { return size_; }
  [[nodiscard]] Bytes eden() const { return eden_; }
  [[nodiscard]] Bytes from() const { return from_.size; }
  [[nodiscard]] Bytes to() const { return to_.size; }
  [[nodiscard]] Bytes resident() const;

  void touch_eden(Bytes used) { touch({{}, used}); }
  void touch_all() { touch({{}, size_}); }
  // After a young collection.
  void flip(Bytes survivors);
  void resize(Bytes eden, Bytes survivor);

 private:
  struct Extent {
    Bytes start, size;
    [[nodiscard]] Bytes end() const { return start + size; }
  };

  void touch(Extent extent);
  void commit(Bytes wanted);

  Bytes min_, max_, size_;
  Bytes eden_;
  Extent from_, to_;
  Bytes from_used_;
  std::vector<bool> touched_;  // by grain
};

}  // namespace gcsim::hotspot

// G1's heap, as a table of regions. Young ones are taken from the top and others from the bottom,
// so the young generation moves into fresh memory whenever the heap grows.
#pragma once

#include <set>
#include <vector>

#include "runtimes/hotspot/common/settings.hpp"

namespace gcsim::hotspot {

class G1Regions {
 public:
  using Index = std::uint32_t;
  enum class End : std::uint8_t { bottom, top };

  explicit G1Regions(const Settings& settings);

  [[nodiscard]] Bytes size() const { return size_; }  // of one
  [[nodiscard]] std::size_t needed_for(Bytes bytes) const {
    return round_up(bytes, size_).count / size_.count;
  }
  [[nodiscard]] std::size_t most() const { return touched_.size(); }
  [[nodiscard]] std::size_t committed() const { return most() - uncommitted_.size(); }
  [[nodiscard]] std::size_t free() const { return free_.size(); }
  [[nodiscard]] std::size_t available() const { return free_.size() + uncommitted_.size(); }
  [[nodiscard]] Bytes resident() const { return resident_; }

  // One must be available. The heap grows if none is free.
  Index take(End end);
  void release(Index region) { free_.insert(region); }
  void touch(Index region, Bytes used);
  // Since the last call.
  std::uint64_t take_fresh_pages();

  void expand(std::size_t regions);
  // By the free ratios, after a marking or a full collection. So many regions count as free.
  void resize(std::size_t as_free = 0);

 private:
  Bytes size_;
  std::size_t least_;
  std::uint64_t min_free_, max_free_;  // percent
  bool touches_ahead_;
  std::set<Index> free_, uncommitted_;
  std::vector<Bytes> touched_;
  Bytes resident_, fresh_;
};

}  // namespace gcsim::hotspot

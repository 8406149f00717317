// The heap that a program runs in while it is recorded: a tiny young generation that promotes all
// survivors, over an old one in which nothing moves.
#pragma once

#include "runtimes/hotspot/guest/flags.hpp"
#include "traces/units.hpp"

namespace gcsim::record::hotspot {

class RecordingHeap {
 public:
  // Replaces the user's flags. The JVM must not have made its heap yet.
  RecordingHeap(const Flags& flags, Bytes option_text);

  [[nodiscard]] Bytes young_size() const { return young_; }
  // How much of the old generation can be used with room left for one more epoch.
  [[nodiscard]] Bytes usable_size() const { return size_ - young_ * 3; }

  // Lets the JVM reclaim and grow the old generation, so that the program can run on.
  void release() const;

 private:
  const Flags& flags_;
  Bytes young_;
  Bytes size_;
  std::uint64_t dead_ratio_ = flags_.get("MarkSweepDeadRatio");
  std::uint64_t compaction_period_ = flags_.get("MarkSweepAlwaysCompactCount");
  std::uint64_t least_free_ratio_ = flags_.get("MinHeapFreeRatio");
};

}  // namespace gcsim::record::hotspot

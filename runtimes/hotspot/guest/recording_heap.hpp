// The heap that a program runs in while it is recorded: a tiny young generation that promotes all
// survivors, over an old one in which nothing moves unless the recorder is ready for it.
#pragma once

#include "runtimes/hotspot/guest/flags.hpp"
#include "traces/units.hpp"

namespace gcsim::record::hotspot {

class RecordingHeap {
 public:
  // Replaces the user's flags. The JVM must not have made its heap yet.
  RecordingHeap(const Flags& flags, Bytes option_text);

  [[nodiscard]] Bytes young_size() const { return young_; }
  [[nodiscard]] Bytes card_table_size() const { return size_ / 512; }
  // How much of the old generation can be used with room left for one more epoch.
  [[nodiscard]] Bytes usable_size() const { return size_ - young_ * 3; }

  // For the next full collection.
  void allow_compaction(bool allowed) const;
  // Soft references are kept for a time that grows with the free heap, so that is scaled from the
  // recording heap's to the user's.
  void keep_soft_references_as_if_free(Bytes free, Bytes used) const;

  // Lets the JVM reclaim and grow the old generation, so that the program can run on.
  void release() const;

 private:
  const Flags& flags_;
  Bytes young_;
  Bytes size_;
  std::uint64_t dead_ratio_ = flags_.get("MarkSweepDeadRatio");
  std::uint64_t compaction_period_ = flags_.get("MarkSweepAlwaysCompactCount");
  std::uint64_t least_metaspace_ratio_ = flags_.get("MinMetaspaceFreeRatio");
  std::uint64_t most_metaspace_ratio_ = flags_.get("MaxMetaspaceFreeRatio");
  std::uint64_t soft_lifetime_ = flags_.get("SoftRefLRUPolicyMSPerMB");
  std::uint64_t least_free_ratio_ = flags_.get("MinHeapFreeRatio");
};

}  // namespace gcsim::record::hotspot

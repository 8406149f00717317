// Holds a program to its own -Xmx, though it runs in the larger recording heap. It goes on doing so
// after the recording has stopped.
#pragma once

#include <algorithm>

#include "runtimes/hotspot/guest/vm/serial_heap.hpp"

namespace gcsim::record::hotspot {

class HeapLimit {
 public:
  HeapLimit(const Flags& flags, const SerialHeap& heap, Bytes most, Bytes epoch_length)
      : flags_(flags), heap_(heap), most_(most), step_(epoch_length) {}

  // After the recorder has set the flags for the pause.
  void pause_begins() {
    full_collections_ = heap_.full_collections();
    large_arrays_ += heap_.old_used() - std::min(heap_.old_used(), used_after_pause_);
    compacts_ = flags_.get("MarkSweepDeadRatio") == 0;
    clears_soft_ = wants_last_resort_;
    // With a negative age, even a soft reference that was just read is too old to keep.
    if (clears_soft_) own_soft_age_ = exchange_soft_age(~std::uint64_t{0});
  }

  void pause_ends() {
    if (clears_soft_) exchange_soft_age(own_soft_age_);
    used_after_pause_ = heap_.old_used();
    if (!compacts_ || heap_.full_collections() == full_collections_) return;
    live_ = used_after_pause_;
    is_exhausted_ = live_ > most_ && (clears_soft_ || is_exhausted_);
    if (clears_soft_) wants_last_resort_ = false;
    if (live_ <= most_) large_arrays_ = {};
  }

  // These three are for an object that a thread has just allocated.

  // One is due halfway to the limit, so that weak tables and cleaners get to let go before it is
  // reached, as they do in a plain run.
  [[nodiscard]] bool needs_collection(Bytes size) const {
    return heap_.old_used() > std::max(live_, (live_ + most_) / 2) + step_ ||
           (live_ > most_ && size >= large_);
  }
  // After that collection. If so, the next clears all soft references.
  bool needs_last_resort(Bytes size) {
    wants_last_resort_ |= is_over_with(size);
    return is_over_with(size);
  }
  [[nodiscard]] bool must_fail(Bytes size) const { return is_exhausted_ && is_over_with(size); }

 private:
  // A small object is not blamed for large arrays, whose own threads may be about to fail.
  [[nodiscard]] bool is_over_with(Bytes size) const {
    return live_ > most_ + large_arrays_ * (size < large_);
  }

  std::uint64_t exchange_soft_age(std::uint64_t age) {
    const std::uint64_t before = flags_.get("SoftRefLRUPolicyMSPerMB");
    flags_.set("SoftRefLRUPolicyMSPerMB", age);
    return before;
  }

  const Flags& flags_;
  const SerialHeap& heap_;
  Bytes most_, step_;
  Bytes large_{flags_.get("PretenureSizeThreshold")};
  Bytes live_;  // after the last compaction
  Bytes used_after_pause_ = heap_.old_used();
  Bytes large_arrays_;         // allocated since the live data was last within the limit
  bool is_exhausted_ = false;  // a last resort did not bring it back there
  bool wants_last_resort_ = false;

  // Of the current pause.
  int full_collections_ = 0;
  bool compacts_ = false;
  bool clears_soft_ = false;
  std::uint64_t own_soft_age_ = 0;
};

}  // namespace gcsim::record::hotspot

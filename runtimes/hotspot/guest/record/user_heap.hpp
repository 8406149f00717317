// The heap that the program's own flags would give it, roughly, as Serial would size it. It sets
// the pace of the recording's full collections, and is what the program is shown.
#pragma once

#include "runtimes/hotspot/guest/vm/flags.hpp"
#include "traces/units.hpp"

namespace gcsim::record::hotspot {

struct MemoryUsage {
  Bytes initial, used, committed, most;
};

class UserHeap {
 public:
  // Before the flags are replaced. Some collectors keep no survivor space back.
  UserHeap(const Flags& flags, bool reserves_survivor);

  // Takes the program's allocation in all, and the bytes that have outlived an epoch.
  void epoch_ended(Bytes allocated, Bytes surviving);
  void collected_fully(Bytes allocated, Bytes live, bool by_request);

  [[nodiscard]] Bytes limit() const { return most_; }
  [[nodiscard]] Bytes live() const { return live_; }
  [[nodiscard]] MemoryUsage whole(Bytes allocated) const;
  [[nodiscard]] MemoryUsage eden(Bytes allocated) const;
  [[nodiscard]] MemoryUsage survivor() const;
  [[nodiscard]] MemoryUsage old() const;
  [[nodiscard]] std::uint64_t young_collections() const { return young_collections_; }
  [[nodiscard]] std::uint64_t full_collections() const { return full_collections_; }

 private:
  [[nodiscard]] Bytes young_of(Bytes heap) const;
  [[nodiscard]] Bytes survivor_of(Bytes young) const;
  [[nodiscard]] Bytes young() const;

  Bytes most_, initial_, fixed_young_;
  std::uint64_t new_ratio_, survivor_ratio_, least_free_percent_;
  bool reserves_survivor_;

  Bytes old_size_;
  Bytes live_;      // at the last full collection
  Bytes old_used_;  // at the last young one
  Bytes emptied_at_;
  std::uint64_t young_collections_ = 0;
  std::uint64_t full_collections_ = 0;
};

}  // namespace gcsim::record::hotspot

// When the recording heap gets a full collection of gcsim's own.
//
// All that outlives an epoch is promoted, and only a full collection looks at it again. A plain run
// would clear its references and run its cleaners at the next young collection, so one is due as
// often as those where there are many. Others keep the recording heap from filling.
#pragma once

#include <algorithm>

#include "runtimes/hotspot/guest/record/user_heap.hpp"

namespace gcsim::record::hotspot {

// What has outlived its epoch since the last full collection.
struct Backlog {
  Bytes allocated;             // meanwhile, garbage included
  std::uint64_t cleaners = 0;  // phantom and final references
  std::uint64_t weak_references = 0;
  Bytes off_heap;
  Bytes softly_held;
};

inline bool is_overgrown(const UserHeap& user, Bytes used) {
  return used > std::max(user.live() * 5 / 2 + Bytes{16 << 20}, user.old().committed);
}

inline bool full_collection_is_due(const Backlog& backlog, const UserHeap& user, Bytes used) {
  constexpr Bytes mebibyte{1 << 20};
  const Bytes live = user.live();
  // A file's descriptor may hang on each, and a process gets 1,024 by default.
  if (backlog.cleaners > std::max<std::uint64_t>(512, live.count / 2048)) return true;
  if (is_overgrown(user, used)) return true;
  if (backlog.softly_held > mebibyte && used > user.whole({}).most) return true;
  if (backlog.allocated < user.eden({}).committed) return false;
  // A JVM makes a few thousand weak references for itself.
  return backlog.cleaners > 64 || backlog.weak_references > 4096 || backlog.off_heap > mebibyte ||
         backlog.allocated > std::min(used, live * 2) * 32;
}

}  // namespace gcsim::record::hotspot

// The reference objects that outlive their epoch: what the trace says of them, and what is waiting
// for a full collection.
#pragma once

#include <functional>
#include <vector>

#include "runtimes/hotspot/guest/record/full_pace.hpp"
#include "runtimes/hotspot/guest/record/shadow.hpp"
#include "traces/native_memory.hpp"
#include "traces/record/guest/guest.hpp"

namespace gcsim::record::hotspot {

class References {
 public:
  References(Guest& guest, const Objects& objects) : guest_(guest), objects_(objects) {}

  // After its epoch was sent.
  void add(const Shadow::Entry& reference, const Shadow& shadow);
  // After an epoch, before its references are added. Tells of the native blocks that the program
  // has freed itself.
  void find_freed(const Shadow& shadow, bool after_full);
  // After a compaction.
  void follow(const std::function<Pointer(Pointer)>& moved);

  // Leaves out the cleaners that the program has run itself by now, as by closing a file.
  Backlog& backlog();
  void collected_fully();
  [[nodiscard]] Bytes recently_softly_held() const { return backlog_.softly_held; }
  [[nodiscard]] Bytes softly_held() const { return softly_held_; }
  [[nodiscard]] Bytes off_heap() const { return memory_.resident(); }

 private:
  Guest& guest_;
  const Objects& objects_;
  Backlog backlog_;
  std::vector<Pointer> cleaners_;                        // of the backlog
  Bytes softly_held_;                                    // directly, in all
  std::vector<std::pair<Pointer, NativeBlock>> blocks_;  // by their cleaners
  NativeMemory memory_;
};

}  // namespace gcsim::record::hotspot

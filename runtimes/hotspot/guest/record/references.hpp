// The reference objects that outlive their epoch: what the trace says of them, and what is waiting
// for a full collection.
#pragma once

#include <functional>
#include <vector>

#include "runtimes/hotspot/guest/record/full_pace.hpp"
#include "runtimes/hotspot/guest/record/shadow.hpp"
#include "traces/record/guest/guest.hpp"

namespace gcsim::record::hotspot {

class References {
 public:
  References(Guest& guest, const Objects& objects) : guest_(guest), objects_(objects) {}

  // After its epoch was sent.
  void add(const Shadow::Entry& reference, const Shadow& shadow);
  // After a compaction.
  void follow(const std::function<Pointer(Pointer)>& moved);

  // Leaves out the cleaners that the program has run itself by now, as by closing a file.
  Backlog& backlog();
  void collected_fully();
  [[nodiscard]] Bytes recently_softly_held() const { return backlog_.softly_held; }
  [[nodiscard]] Bytes softly_held() const { return softly_held_; }
  // Of the direct buffers that were not known to be free at the last compaction, or came since.
  [[nodiscard]] Bytes off_heap() const;

 private:
  Guest& guest_;
  const Objects& objects_;
  Backlog backlog_;
  std::vector<Pointer> cleaners_;                   // of the backlog
  Bytes softly_held_;                               // directly, in all
  std::vector<std::pair<Pointer, Bytes>> buffers_;  // by their cleaners
};

}  // namespace gcsim::record::hotspot

// The heap that a program runs in while it is recorded: a tiny young generation that promotes all
// survivors, over an old one in which nothing moves unless the recorder is ready for it.
#pragma once

#include <map>
#include <optional>

#include "runtimes/hotspot/guest/record/borrowed_eden.hpp"
#include "runtimes/hotspot/guest/vm/flags.hpp"

namespace gcsim::record::hotspot {

class RecordingHeap {
 public:
  // The JVM must not have made its heap yet. For a whole run, this replaces the user's flags. For a
  // window, the user's heap is made, and is reshaped later.
  RecordingHeap(const Flags& flags, Bytes option_text, bool for_window);

  // Once the JVM has a heap.
  void prepare_window(const HeapLayout& layout);
  // The next full collections compact, and make the old generation large.
  void widen();
  // Within a pause that has emptied the young generation.
  void open_window();
  // At the end of each pause from then on, and at the start of the first after `release`.
  void keep_eden_small() {
    if (eden_) eden_->shorten(young_);
  }
  void restore_eden() {
    if (eden_) eden_->give_back();
  }

  [[nodiscard]] Bytes young_size() const { return young_; }
  // How much of an old generation can be used with room left for one more epoch.
  [[nodiscard]] Bytes usable_part(Bytes old_size) const;

  // For the next full collection.
  void allow_compaction(bool allowed);
  // Soft references are kept for a time that grows with the free heap, so that is scaled from the
  // recording heap's to the user's.
  void keep_soft_references_as_if_free(Bytes free, Bytes used);

  // Lets the JVM reclaim and size the old generation, so that the program can run on.
  void release();
  // For the first full collection after that, and then as the user had it.
  void shrink_at_once(bool on);

 private:
  void take_whole_run();
  void promote_everything();
  void borrow(std::string_view flag, std::uint64_t value);
  [[nodiscard]] std::uint64_t own(std::string_view flag) const;

  const Flags& flags_;
  Bytes young_;
  std::map<std::string_view, std::uint64_t> own_;  // the user's values of what is borrowed
  std::uint64_t own_pretenure_ = flags_.get("PretenureSizeThreshold");
  bool shrinks_in_steps_ = flags_.get("ShrinkHeapInSteps") != 0;
  std::optional<BorrowedEden> eden_;
};

}  // namespace gcsim::record::hotspot

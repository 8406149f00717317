// Turns what a collection left in the old generation into epochs.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "runtimes/hotspot/guest/record/recheck_schedule.hpp"
#include "runtimes/hotspot/guest/record/references.hpp"
#include "runtimes/hotspot/guest/record/stamps.hpp"
#include "runtimes/hotspot/guest/record/string_numbers.hpp"
#include "runtimes/hotspot/guest/record/thread_roots.hpp"
#include "traces/record/guest/guest.hpp"
#include "traces/record/guest/root_mirror.hpp"
#include "traces/record/guest/sample_log.hpp"

namespace gcsim::record::hotspot {

class EpochBuilder {
 public:
  EpochBuilder(Guest& guest, const HeapLayout& layout, const Objects& objects,
               const SerialHeap& heap, Bytes epoch_length);

  // From now on, tells which strings are equal.
  void number_strings() { strings_.emplace(); }

  // Before the collection cleans the cards. What the old generation has gained by now was
  // allocated there, unless a collection went by unseen.
  void collection_begins(bool missed_one);
  // `allocated` is the program's total.
  void collection_ends(bool full, Bytes allocated);
  // In place of both, for a window's opening. The totals start after it.
  void send_whole_heap();
  // Before and after a collection that may compact. `kept` are the numbers of the survivors.
  void compaction_begins(Stamps& stamps);
  void compaction_ended(std::span<const std::uint32_t> kept);

  [[nodiscard]] Bytes sent() const { return sent_; }
  [[nodiscard]] References& references() { return references_; }
  // A sample's handle is a weak global reference, which the caller deletes once it is spent.
  [[nodiscard]] SampleLog& samples() { return samples_; }
  std::vector<Pointer> take_spent_handles() { return std::exchange(spent_handles_, {}); }
  // Bytes of the old generation that hold objects with an id.
  [[nodiscard]] Bytes named() const { return named_; }
  // Of the dead, by the last full collection.
  [[nodiscard]] Bytes left_in_place() const { return shadow_.covered(); }
  // Resident in the recorder's own tables.
  [[nodiscard]] Bytes footprint() const;

 private:
  struct Pinned {
    Pointer object;  // zero once it is known to be dead
    Pointer klass;
  };

  void forget_dead();
  void add_objects();
  void add_writes(bool everywhere);
  void mark_reached();
  void reach(ObjectId id);
  void pin(Pointer object);
  void pin_tops();
  void pin_unreached();
  void send_direct_objects();
  void add_samples(Epoch& epoch);
  void send(Epoch& epoch, Bytes allocated);
  [[nodiscard]] std::span<const ObjectId> slots_of(std::size_t survivor) const;

  Guest& guest_;
  const Objects& objects_;
  const SerialHeap& heap_;
  Bytes epoch_length_;
  Shadow shadow_{objects_, heap_.old_bottom()};
  ThreadRoots threads_;
  RecheckSchedule rechecks_;
  Epoch epoch_;
  RootMirror<Shadow, 0> roots_{shadow_, epoch_};
  std::vector<Pinned> pinned_;
  References references_{guest_, objects_};
  std::optional<StringNumbers> strings_;
  SampleLog samples_;
  std::vector<Pointer> spent_handles_;
  ObjectId first_unsent_ = ObjectId::first;
  Bytes sent_;
  bool compacted_ = false;
  bool is_whole_heap_ = false;
  EpochTotals last_totals_;
  Bytes named_;

  // Of this epoch. Objects that were allocated in the old generation come before the survivors.
  std::vector<std::size_t> dirty_cards_;
  ObjectId first_new_ = ObjectId::first;
  std::vector<Shadow::Entry> direct_;
  std::vector<Shadow::Entry> survivors_;
  std::vector<std::size_t> slot_starts_;  // of each survivor, in the epoch's slots
  std::vector<bool> reached_;
  std::vector<std::size_t> to_scan_;
};

}  // namespace gcsim::record::hotspot

// Collects what an OCaml program does between two minor collections, and turns it into an epoch.
// It knows how values are laid out, and nothing of any one runtime's collector.
#pragma once

#include <span>
#include <vector>

#include "runtimes/ocaml/guest/roots.hpp"
#include "runtimes/ocaml/guest/shadow.hpp"
#include "runtimes/ocaml/guest/weakly_held.hpp"
#include "runtimes/ocaml/guest/write_log.hpp"
#include "traces/record/guest/guest.hpp"

namespace gcsim::record::ocaml {

class EpochBuilder {
 public:
  explicit EpochBuilder(Guest& guest) : guest_(guest) {}

  void set_nursery(AddressRange nursery) { nursery_ = nursery; }
  [[nodiscard]] bool is_young(Value value) const { return nursery_.holds_block(value); }
  [[nodiscard]] bool has_id(Value value) const { return is_object(shadow_.id_of(value)); }

  // While the program runs. Stores are noted before they happen.
  void count_barrier() { ++epoch_.totals.barriers; }
  [[nodiscard]] bool matters(const Value* field, Value value) const {
    return !nursery_.holds(field) && (is_block(value) || is_block(*field));
  }
  void note_store(Value* field, Value value) {
    const bool young_store = is_young(value) && !is_young(*field);
    young_stores_ += young_store;
    writes_.add(field, young_store, false);
  }
  void note_weak_store(Value* field) { writes_.add(field, false, true); }
  // Blocks that Marshal allocates one after another are recorded as pieces of one.
  void note_direct(Value* header, std::size_t words, bool unmarshalled);
  void note_ephemeron(Value block);  // ignored unless it is the latest direct block
  void note_event(Event event, Value object = unit);
  void forget(AddressRange range) { shadow_.forget(range); }

  [[nodiscard]] std::size_t events() const { return events_.size(); }
  [[nodiscard]] std::size_t direct_words() const { return direct_words_; }
  [[nodiscard]] std::size_t young_stores() const { return young_stores_; }
  [[nodiscard]] bool has_news() const {
    return !direct_.empty() || !writes_.entries().empty() || !events_.empty();
  }

  // Before a minor collection that clears weak slots.
  void note_weak_slots();

  // During the minor collection.
  void note_promotion(Value* header) {
    shadow_.reserve(header);
    promoted_.push_back(block_at(header));
  }

  // After it, in this order. `used` is the part of the nursery that the epoch filled.
  void add_objects(std::span<const Value> used);
  // Returns the written fields that lie outside the heap.
  const std::vector<const Value*>& add_writes();
  Roots& roots() { return roots_; }
  Sampling& sampling() { return epoch_.sampling; }
  // As a sample names a block of this epoch, given its address at birth.
  [[nodiscard]] std::uint32_t place_in_epoch(Value block) const {
    const ObjectId id = id_after_collection(block);
    return id < epoch_start_ ? 0 : static_cast<std::uint32_t>(raw(id) - raw(epoch_start_) + 1);
  }
  void send(Bytes stack_depth);

  [[nodiscard]] Bytes footprint() const { return shadow_.resident() + largest_epoch_; }
  [[nodiscard]] std::uint64_t unpromoted_words() const { return unpromoted_words_; }

 private:
  struct DirectBlock {
    Value* header;
    std::size_t words;
    bool unmarshalled;
    bool ephemeron;
  };
  struct Born {
    Value block;
    Placement placement;
    bool ephemeron;
  };

  void order_survivors(std::span<const Value> used);
  void carve_direct_blocks();
  void name_objects();
  void add_slots();
  void add_weakly_held();
  void send_indirections();
  [[nodiscard]] ObjectId id_after_collection(Value value) const;
  [[nodiscard]] ObjectId id_even_if_dead(Value value) const;
  [[nodiscard]] ObjectId weak_id(const Value* field) const;

  Guest& guest_;
  Epoch epoch_;
  Shadow shadow_;
  Roots roots_{shadow_, epoch_};
  WriteLog writes_;
  WeaklyHeld weakly_held_;
  ObjectId first_weakly_held_{};
  std::uint64_t unpromoted_words_ = 0;
  AddressRange nursery_;
  ObjectId epoch_start_ = ObjectId::first;
  ObjectId next_id_ = ObjectId::first;
  std::vector<Value> promoted_;
  std::vector<DirectBlock> direct_;
  std::size_t direct_words_ = 0;
  std::size_t young_stores_ = 0;
  Bytes largest_epoch_;
  std::vector<Born> born_;
  std::vector<Value> forced_;
  std::vector<const Value*> outside_writes_;
  std::vector<std::pair<Event, Value>> events_;
};

}  // namespace gcsim::record::ocaml

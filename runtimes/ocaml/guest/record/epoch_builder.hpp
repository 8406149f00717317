// Turns what an OCaml program's domains did between two minor collections into an epoch. It knows
// how values are laid out, and nothing of any one runtime's collector.
#pragma once

#include <span>
#include <vector>

#include "runtimes/ocaml/guest/record/domain.hpp"
#include "runtimes/ocaml/guest/record/roots.hpp"
#include "runtimes/ocaml/guest/record/shadow.hpp"
#include "runtimes/ocaml/guest/record/weakly_held.hpp"
#include "traces/record/guest/guest.hpp"

namespace gcsim::record::ocaml {

class EpochBuilder {
 public:
  explicit EpochBuilder(Guest& guest) : guest_(guest) {}

  void set_nurseries(AddressRange all) { nurseries_ = all; }
  [[nodiscard]] bool is_young(Value value) const { return nurseries_.holds_block(value); }
  [[nodiscard]] bool is_young(const Value* field) const { return nurseries_.holds(field); }
  [[nodiscard]] bool has_id(Value value) const { return is_object(shadow_.id_of(value)); }

  // It follows the epoch.
  void note_event(Event event, Value object = unit);
  [[nodiscard]] std::size_t events() const { return events_.size(); }
  // Before a minor collection that clears weak slots.
  void note_weak_slots(const Domain& domain);

  Shadow& shadow() { return shadow_; }
  // For objects that were sent by other means.
  void continue_at(ObjectId next) { next_id_ = next; }

  // After a minor collection, in this order. They empty the domains' logs.
  void add_objects(DomainList domains);
  // Returns the written fields that lie outside the heap.
  const std::vector<const Value*>& add_writes(DomainList domains);
  Roots& roots() { return roots_; }
  Sampling& sampling() { return epoch_.sampling; }
  Domains& domains() { return epoch_.domains; }
  // As a sample names a block of this epoch, given its address at birth.
  [[nodiscard]] std::uint32_t place_in_epoch(Value block) const {
    const ObjectId id = id_after_collection(block);
    return id < epoch_start_ ? 0 : static_cast<std::uint32_t>(raw(id) - raw(epoch_start_) + 1);
  }
  void send(Bytes stack_depth);
  // For good.
  void release_memory() {
    shadow_.forget_all();
    roots_.release_memory();
    epoch_ = Epoch();
    born_ = std::vector<Born>();
  }

  [[nodiscard]] Bytes footprint() const { return shadow_.resident() + largest_epoch_; }
  [[nodiscard]] std::uint64_t unpromoted_words() const { return unpromoted_words_; }

 private:
  struct Born {
    Value block = unit;
    Placement placement = Placement::young;
    bool ephemeron = false;
    Gap gap{};

    void follow_dead(std::size_t words) {
      placement = Placement::young_after_gap;
      gap = Gap::of(Words{words});
    }
  };

  void order_survivors(std::span<const Value> used);
  void add_missed_survivors(DomainList domains);
  void carve_direct_blocks(std::span<const DirectBlock> blocks);
  void name_objects();
  void add_slots();
  void add_weakly_held();
  void add_write(const WriteLog::Entry& entry);
  void send_indirections();
  [[nodiscard]] ObjectId id_after_collection(Value value) const;
  [[nodiscard]] ObjectId id_even_if_dead(Value value) const;
  [[nodiscard]] ObjectId weak_id(const Value* field) const;

  Guest& guest_;
  Epoch epoch_;
  Shadow shadow_;
  Roots roots_{shadow_, epoch_};
  WeaklyHeld weakly_held_;
  ObjectId first_weakly_held_{};
  std::uint64_t unpromoted_words_ = 0;
  AddressRange nurseries_;
  ObjectId epoch_start_ = ObjectId::first;
  ObjectId next_id_ = ObjectId::first;
  Bytes largest_epoch_;
  std::vector<Born> born_;
  std::vector<Value> forced_;
  std::vector<const Value*> outside_writes_;
  std::vector<std::pair<Event, Value>> events_;
};

// As a trace has it. An ephemeron's link is no slot.
inline Object object_of(Value block, bool ephemeron, Placement placement) {
  const Value header = header_of(block);
  const auto count = static_cast<std::uint32_t>(field_count(header));
  const Bytes size = to_bytes(Words{count + 1});
  if (ephemeron) return {size, count - 1, Kind::ephemeron, placement};
  const bool opaque = tag(header) >= Tag::first_opaque;
  return {size, opaque ? 0 : count, opaque ? Kind::opaque : Kind::scanned, placement};
}

}  // namespace gcsim::record::ocaml

// The old generation as the trace last showed it. Objects enter in the order of their addresses and
// keep that order, so counting the bits before an address gives the number of its object or slot.
// Nothing here depends on an object's class, which may be unloaded once the object is dead.
#pragma once

#include <array>
#include <bit>
#include <functional>
#include <span>
#include <vector>

#include "runtimes/hotspot/guest/record/tables.hpp"
#include "runtimes/hotspot/guest/vm/objects.hpp"
#include "runtimes/hotspot/guest/vm/serial_heap.hpp"
#include "traces/epoch.hpp"

namespace gcsim::record::hotspot {

class Shadow {
 public:
  struct Entry {
    Pointer address;
    Shape shape;
    std::uint32_t slots;
  };

  Shadow(const Objects& objects, Pointer bottom)
      : objects_(objects), bottom_(bottom), top_(bottom) {}

  [[nodiscard]] Pointer bottom() const { return bottom_; }
  [[nodiscard]] std::size_t objects() const { return extents_.size(); }
  [[nodiscard]] Pointer top() const { return top_; }
  [[nodiscard]] std::size_t cards() const { return (top_ - bottom_ + card_size - 1) / card_size; }
  [[nodiscard]] ObjectId next_id() const { return id_at(extents_.size()); }
  [[nodiscard]] Bytes footprint() const;
  // By the fillers that cover more than one object.
  [[nodiscard]] Bytes covered() const { return covered_; }

  // Gives ids to the objects from `top` up to `end`, and lists them. Their slots start null.
  void add(Pointer end, std::vector<Entry>& added);
  // Appends the targets of all the slots from that object's on, which the trace then has.
  void read_slots(const Entry& first, std::vector<ObjectId>& targets);
  // Takes in the fillers that a full collection left over dead objects, and lists their extents.
  // Throws a Failure if objects have moved.
  std::vector<std::pair<Pointer, Pointer>> accept_fillers();

  // Takes in a compaction, which kept the objects with these numbers. Returns the new address for
  // an old one: zero if no object of the old generation is left of it, and the same if it lies
  // outside.
  std::function<Pointer(Pointer)> follow(std::span<const std::uint32_t> kept);

  // Of an object's start.
  [[nodiscard]] std::uint32_t number_at(Pointer address) const {
    const std::size_t offset = address - bottom_;
    const Card& card = cards_[offset / card_size];
    return card.objects_before +
           std::popcount(card.starts & ((std::uint64_t{1} << (offset % card_size / 8)) - 1));
  }

  // Safe on any word: what is not the start of an object is null.
  [[nodiscard]] ObjectId id_of(Pointer address) const {
    const std::size_t offset = address - bottom_;
    if (offset >= top_ - bottom_ || offset % 8 != 0) return ObjectId::null;
    const Card& card = cards_[offset / card_size];
    const std::uint64_t bit = std::uint64_t{1} << (offset % card_size / 8);
    return (card.starts & bit) == 0 ? ObjectId::null : id_at(number_at(address));
  }

  // Appends a write for each slot in those cards that has changed.
  void compare(std::size_t first_card, std::size_t end_card, std::vector<Write>& writes);
  // A store to a field marks the card of the object's header, which may be an earlier one.
  [[nodiscard]] std::size_t end_of_cards_marked_by(std::size_t card) const;

 private:
  static constexpr std::size_t slot_grain = 4;

  struct Card {
    std::uint64_t starts = 0;              // a bit for each word
    std::array<std::uint64_t, 2> slots{};  // a bit for each four bytes
    std::uint32_t objects_before = 0;
    std::uint32_t slots_before = 0;
  };
  // A heap of 8 GiB has fewer than 2^31 slots.
  struct Extent {
    std::uint32_t first_slot : 31;
    bool is_array : 1;
  };

  // Calls `visit(address, number)` with each slot in those cards.
  template <class Visit>
  void for_each_slot(std::size_t first_card, std::size_t end_card, Visit visit) const;
  [[nodiscard]] std::size_t card_of(Pointer address) const {
    return (address - bottom_) / card_size;
  }
  [[nodiscard]] ObjectId id_at(std::size_t number) const {
    return number < carried_.size() ? carried_[number] : first_fresh_ + (number - carried_.size());
  }
  Entry add_one(Pointer end, std::uint32_t& slots);
  void mark_slots(Pointer first, std::size_t count);
  void count_from(std::size_t card);
  [[nodiscard]] Write write_to(Pointer slot, std::uint32_t number) const;

  const Objects& objects_;
  Pointer bottom_;
  Pointer top_;
  Table<ObjectId> carried_;  // of the objects that the last compaction kept
  ObjectId first_fresh_ = ObjectId::first;
  Bytes covered_;
  Table<Card> cards_;
  Table<Extent> extents_;              // of each object
  Table<std::uint32_t> fingerprints_;  // of each slot
};

}  // namespace gcsim::record::hotspot

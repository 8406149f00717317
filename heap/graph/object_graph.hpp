// The objects of a stop-the-world collector. A node stays where it is, and moving an object only
// changes the address in its node. Sizes are exact, whatever the width of a reference.
#pragma once

#include <span>
#include <vector>

#include "heap/names.hpp"
#include "heap/roots.hpp"
#include "heap/store.hpp"
#include "traces/epoch.hpp"

namespace gcsim {

enum class Space : std::uint8_t { nursery, survivor, young_large, mature, large, freed };

struct Node {
  std::uint32_t word;  // its address, in words. It wraps round at 32 GiB
  std::uint32_t bytes;
  std::uint32_t slots;
  Kind kind : 2;
  bool logged : 1;  // by an object barrier
  bool soft : 1;    // its first slot is weak in a collection of last resort
  Space space;
  std::uint8_t age;
  std::uint8_t mark;  // see Note [marks]

  [[nodiscard]] bool is_young() const { return space < Space::mature; }
  [[nodiscard]] Bytes size() const { return to_bytes(to_words(Bytes{bytes})); }
  [[nodiscard]] Address address() const { return Address{word_size.count * word}; }
  // Slots are taken to be spread evenly over the object.
  [[nodiscard]] Address address(std::uint32_t slot) const {
    return address() + Bytes{bytes} * slot / slots;
  }
  // Upwards, whether or not its address has wrapped.
  [[nodiscard]] Bytes distance_from(Address below) const {
    return word_size * (word - static_cast<std::uint32_t>(raw(below) / word_size.count));
  }

  void move_to(Space to, Address at) {
    space = to;
    word = static_cast<std::uint32_t>(raw(at) / word_size.count);
  }
};

constexpr bool is_object(Ref value) { return value > foreign_ref; }

class ObjectGraph {
 public:
  Node& operator[](Ref object) { return *reinterpret_cast<Node*>(&store_[object]); }
  std::span<Ref> slots(Ref object) { return {&store_[object + node_cells], (*this)[object].slots}; }
  bool is_young(Ref value) { return is_object(value) && (*this)[value].is_young(); }
  void prefetch(Ref object) const { store_.prefetch(object); }
  void prefetch(Ref object, std::uint32_t slot) const {
    store_.prefetch(object + node_cells + slot);
  }
  void prefetch_node(Ref object) const {
    prefetch(object);
    prefetch(object, 3);
  }
  void prefetch_targets(Ref object) {
    const std::span<Ref> all = slots(object);
    for (const Ref value : all.first(std::min<std::size_t>(all.size(), 16))) prefetch(value);
  }

  // Nodes for the next ids, in no space and with their slots unset.
  std::span<const Ref> create(std::span<const Object> objects);
  void free(Ref object) {
    Node& node = (*this)[object];
    node.space = Space::freed;
    freed_.push_back(object);
    freed_cells_ += node_cells + node.slots;
    first_unswept_ = next_id_;
  }

  // Null if the object was freed, which counts as a lost reference unless it is only peeked at.
  Ref use(ObjectId id) {
    const Ref value = names_.use(id);
    if (id >= first_unswept_ || !is_freed(value)) [[likely]]
      return value;
    ++lost_;
    return null_ref;
  }
  // Starts loading what `use` will need.
  void expect(ObjectId id) { prefetch(names_.peek(id)); }
  Ref peek(ObjectId id) {
    const Ref value = names_.peek(id);
    return is_freed(value) ? null_ref : value;
  }
  [[nodiscard]] std::uint64_t lost_references() const { return lost_ + names_.lost_references(); }

  void update_roots(const Epoch& epoch) { roots_.update(epoch, *this); }
  Roots& roots() { return roots_; }
  // Objects to revive once, when they are found dead.
  std::vector<Ref>& finalisable() { return finalisable_; }

 private:
  static constexpr std::uint32_t node_cells = sizeof(Node) / sizeof(Ref);

  bool is_freed(Ref value) { return is_object(value) && (*this)[value].space == Space::freed; }
  Ref take_cells(std::uint32_t slots);
  void recycle();

  Store store_;
  Ref end_ = Store::first_young;
  std::vector<std::vector<Ref>> spare_;  // by the class of their number of slots
  std::vector<Ref> freed_;               // still named, and so not yet spare
  std::uint64_t freed_cells_ = 0;
  ObjectId next_id_ = ObjectId::first;
  ObjectId first_unswept_ = ObjectId::first;  // no object from here on has been freed
  Names names_;
  Roots roots_;
  std::vector<Ref> finalisable_;
  std::uint64_t lost_ = 0;
};

}  // namespace gcsim

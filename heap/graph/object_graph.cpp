#include "heap/graph/object_graph.hpp"

#include <bit>

namespace gcsim {
namespace {

constexpr std::uint32_t exact_slots = 64;

// Larger nodes are rounded up to a quarter of an octave.
std::uint32_t rounded_slots(std::uint32_t slots) {
  if (slots <= exact_slots) return slots;
  const std::uint32_t step = std::bit_floor(slots) / 4;
  return (slots + step - 1) / step * step;
}

std::size_t slot_class(std::uint32_t slots) {
  if (slots <= exact_slots) return slots;
  const std::uint32_t rounded = rounded_slots(slots);
  return exact_slots + 4 * std::bit_width(rounded / exact_slots) +
         rounded / (std::bit_floor(rounded) / 4);
}

}  // namespace

[[gnu::flatten]] std::span<const Ref> ObjectGraph::create(std::span<const Object> objects) {
  // Recycling visits every name, so it waits for a fair share of the cells.
  if (freed_cells_ > std::max<std::uint64_t>(1 << 16, raw(end_) / 4)) recycle();
  next_id_ = next_id_ + objects.size();
  Ref* const places = names_.add(objects.size());
  for (std::size_t i = 0; i < objects.size(); ++i) {
    const Object& object = objects[i];
    places[i] = take_cells(object.slots);
    Node& node = *new (&store_[places[i]]) Node{};
    node.bytes = static_cast<std::uint32_t>(object.size.count);
    node.slots = object.slots;
    node.kind = object.kind;
  }
  return {places, objects.size()};
}

Ref ObjectGraph::take_cells(std::uint32_t slots) {
  if (const std::size_t kind = slot_class(slots); kind < spare_.size() && !spare_[kind].empty()) {
    const Ref object = spare_[kind].back();
    spare_[kind].pop_back();
    if (spare_[kind].size() > 8) prefetch(spare_[kind].end()[-8]);
    return object;
  }
  const std::uint64_t end = std::uint64_t{raw(end_)} + node_cells + rounded_slots(slots);
  if (end > raw(store_.end())) store_.report_full();
  return std::exchange(end_, static_cast<Ref>(end));
}

[[gnu::noinline]] void ObjectGraph::recycle() {
  const auto kept = [&](Ref value) { return is_freed(value) ? null_ref : value; };
  names_.update_settled(kept);
  names_.settle_recent(kept);
  // Backwards, so that they are handed out again in the order of their birth.
  for (; !freed_.empty(); freed_.pop_back()) {
    const std::size_t kind = slot_class((*this)[freed_.back()].slots);
    spare_.resize(std::max(spare_.size(), kind + 1));
    spare_[kind].push_back(freed_.back());
  }
  freed_cells_ = 0;
}

}  // namespace gcsim

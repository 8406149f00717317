#include "traces/text/epoch_builder.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "traces/error.hpp"

namespace gcsim {
namespace {

void check_shape(const Object& object) {
  // A collector needs a header, and a word for a forwarding pointer or a free-list link.
  const Bytes least = least_size(object.slots);
  if (object.size < least) {
    throw Error("an object with {} slots takes at least {} bytes, header included, not {}",
                object.slots, least.count, object.size.count);
  }
  if (object.size > max_object_size) {
    throw Error("an object takes at most {} bytes, not {}", max_object_size.count,
                object.size.count);
  }
  if (object.kind == Kind::opaque && object.slots != 0) throw Error("an opaque object has slots");
  if (object.kind >= Kind::ephemeron && object.slots == 0)
    throw Error("a weak object has no slots");
}

}  // namespace

ObjectId EpochBuilder::allocate(const Object& object, std::span<const ObjectId> values) {
  check_shape(object);
  if (values.size() > object.slots) {
    throw Error("{} values are given for {} slots", values.size(), object.slots);
  }
  if (object.placement == Placement::carved && !in_direct_block_) {
    throw Error("a carved object must follow a direct or carved one");
  }
  in_direct_block_ = !object.born_young();
  if (object.born_young()) {
    add_young(object.size, 1);
    next_young_placement_ = Placement::young;
  }
  const ObjectId id = next_id();
  slot_counts_.push_back(object.slots);
  first_slots_.push_back(epoch_.slots.size());
  epoch_.objects.push_back(object);
  epoch_.slots.insert(epoch_.slots.end(), values.begin(), values.end());
  epoch_.slots.resize(first_slots_.back() + object.slots, ObjectId::null);
  return id;
}

void EpochBuilder::garbage(Bytes bytes, std::uint64_t objects) {
  add_young(bytes, objects);
  if (bytes != Bytes{}) next_young_placement_ = Placement::young_after_gap;
}

void EpochBuilder::write(ObjectId object, std::uint32_t slot, ObjectId value,
                         std::optional<std::uint32_t> young_stores) {
  const std::uint32_t slots = slot_counts_.at(raw(object) - raw(ObjectId::first));
  if (slot >= slots) {
    throw Error("there is no slot {}: the object has {}, numbered from 0", slot, slots);
  }
  ++epoch_.totals.barriers;
  if (object >= epoch_start_) {
    epoch_.slots[first_slots_[raw(object) - raw(epoch_start_)] + slot] = value;
  } else {
    stores_.push_back({{object, value, slot, young_stores.value_or(0)}, young_stores.has_value()});
  }
}

void EpochBuilder::resize_roots(RootArea area, std::uint32_t count) {
  if (count > max_roots) throw Error("there are more than {} roots", max_roots);
  std::uint32_t& current = epoch_.totals.root_counts[static_cast<std::size_t>(area)];
  std::uint32_t& most = most_roots_[static_cast<std::size_t>(area)];
  // A reader sees only the final length, so it would not clear roots that went and came back.
  for (std::uint32_t index = current; index < std::min(count, most); ++index) {
    epoch_.root_changes.push_back({area, index, ObjectId::null});
  }
  current = count;
  most = std::max(most, count);
}

void EpochBuilder::set_root(RootArea area, std::uint32_t index, ObjectId value) {
  if (index >= epoch_.totals.root_counts[static_cast<std::size_t>(area)]) {
    resize_roots(area, std::min(index, max_roots) + 1);
  }
  epoch_.root_changes.push_back({area, index, value});
}

std::uint32_t EpochBuilder::place_in_epoch(ObjectId object) const {
  if (!is_object(object)) return 0;
  if (object < epoch_start_) throw Error("a sample's object is not of its epoch");
  return static_cast<std::uint32_t>(raw(object) - raw(epoch_start_) + 1);
}

void EpochBuilder::replace_values(const std::function<ObjectId(ObjectId)>& replace) {
  for (ObjectId& value : epoch_.slots) value = replace(value);
  for (Store& store : stores_) store.write.value = replace(store.write.value);
  for (RootChange& change : epoch_.root_changes) change.value = replace(change.value);
}

void EpochBuilder::end_epoch(const StatedTotals& stated) {
  EpochTotals& totals = epoch_.totals;
  totals.young_objects = stated.young_objects.value_or(totals.young_objects);
  totals.barriers = stated.barriers.value_or(totals.barriers);
  totals.stack_depth = Bytes{stated.stack_depth.value_or(totals.stack_depth.count)};
  merge_stores();
  std::erase_if(epoch_.root_changes, [&](const RootChange& change) {
    return change.index >= totals.root_counts[static_cast<std::size_t>(change.area)];
  });
  sink_.epoch(epoch_);

  epoch_.clear();
  epoch_start_ = next_id();
  first_slots_.clear();
  stores_.clear();
  most_roots_ = totals.root_counts;
  next_young_placement_ = Placement::young;
}

void EpochBuilder::add_young(Bytes bytes, std::uint64_t objects) {
  if (bytes > max_epoch_allocation - epoch_.totals.young_bytes) {
    throw Error("an epoch allocates more than {} bytes", max_epoch_allocation.count);
  }
  epoch_.totals.young_bytes += bytes;
  epoch_.totals.young_objects += objects;
}

void EpochBuilder::merge_stores() {
  std::map<std::pair<ObjectId, std::uint32_t>, std::size_t> positions;
  for (const auto& [store, counted] : stores_) {
    const auto [position, is_first] = positions.try_emplace({store.object, store.slot});
    if (is_first || counted) {
      position->second = epoch_.writes.size();
      epoch_.writes.push_back({store.object, ObjectId::null, store.slot, store.young_stores});
    }
    Write& merged = epoch_.writes[position->second];
    merged.young_stores += !counted && is_newborn(store.value) && !is_newborn(merged.value);
    merged.value = store.value;
  }
}

bool EpochBuilder::is_newborn(ObjectId id) const {
  return id >= epoch_start_ && epoch_.objects[raw(id) - raw(epoch_start_)].born_young();
}

}  // namespace gcsim

#include "traces/record/warm_up.hpp"

#include <utility>

namespace gcsim::record {
namespace {

constexpr std::uint64_t objects_per_epoch = 2048;
// Enough to touch and turn over a large nursery.
constexpr Bytes most_garbage{1 << 30};
constexpr Bytes garbage_per_epoch{64 << 10};
// Holds the objects that no earlier one does, until the real roots take over.
constexpr RootArea scaffold = RootArea::plugins;

std::uint64_t epoch_of(ObjectId id) { return (raw(id) - raw(ObjectId::first)) / objects_per_epoch; }

}  // namespace

void WarmUp::epoch(const Epoch& part) {
  const ObjectId* slots = part.slots.data();
  for (const Object& object : part.objects) add(object, std::exchange(slots, slots + object.slots));
  roots_.totals = part.totals;
  roots_.root_changes.insert(roots_.root_changes.end(), part.root_changes.begin(),
                             part.root_changes.end());
}

void WarmUp::add(Object object, const ObjectId* slots) {
  const ObjectId id = std::exchange(next_, next_ + 1);
  if (raw(id) >= held_.size() || !held_[raw(id)]) {
    std::uint32_t& count = epoch_.totals.root_counts[static_cast<std::size_t>(scaffold)];
    epoch_.root_changes.push_back({scaffold, count++, id});
  }
  for (std::uint32_t slot = 0; slot < object.slots; ++slot) {
    const ObjectId target = slots[slot];
    const bool is_later = target > id && epoch_of(target) > epoch_of(id);
    epoch_.slots.push_back(is_later ? ObjectId::null : target);
    if (is_later) links_[epoch_of(target)].push_back({id, target, slot, 1});
    const bool weak =
        object.kind == Kind::ephemeron || (object.kind == Kind::reference && slot == 0);
    if (target <= id || weak) continue;
    if (raw(target) >= held_.size()) held_.resize(2 * raw(target));
    held_[raw(target)] = true;
  }
  object.placement = Placement::young;
  epoch_.objects.push_back(object);
  epoch_.totals.young_bytes += object.size;
  ++epoch_.totals.young_objects;
  if (epoch_of(next_) > epoch_of(id)) end_epoch();
}

void WarmUp::end_epoch() {
  if (auto due = links_.extract(epoch_of(ObjectId{raw(next_) - 1})))
    epoch_.writes = std::move(due.mapped());
  output_.epoch(epoch_);
  epoch_.clear();
}

// The scaffold goes first, as a slot that stays in its area would keep its value.
void WarmUp::put_roots_in_place() {
  if (!epoch_.objects.empty()) end_epoch();
  const auto area = static_cast<std::size_t>(scaffold);
  const std::uint32_t reused =
      std::min(epoch_.totals.root_counts[area], roots_.totals.root_counts[area]);
  epoch_.totals = roots_.totals;
  epoch_.clear();
  for (std::uint32_t index = 0; index < reused; ++index)
    epoch_.root_changes.push_back({scaffold, index, ObjectId::null});
  epoch_.root_changes.insert(epoch_.root_changes.end(), roots_.root_changes.begin(),
                             roots_.root_changes.end());
  output_.epoch(epoch_);
  epoch_.clear();
  held_ = {};
}

void WarmUp::add_garbage(Bytes allocated) {
  epoch_.totals.young_bytes = garbage_per_epoch;
  for (Bytes done; done < std::min(allocated, most_garbage); done += garbage_per_epoch)
    output_.epoch(epoch_);
}

// The window's event has the program's allocation before it.
void WarmUp::event(const Event& event) {
  if (!std::exchange(roots_in_place_, true)) put_roots_in_place();
  done_ = event.kind == EventKind::window;
  if (done_) {
    output_.event({EventKind::minor});
    add_garbage(Bytes{event.amount});
  }
  output_.event(event);
}

}  // namespace gcsim::record

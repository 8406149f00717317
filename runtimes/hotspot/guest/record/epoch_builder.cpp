#include "runtimes/hotspot/guest/record/epoch_builder.hpp"

#include <algorithm>
#include <utility>

namespace gcsim::record::hotspot {
namespace {

// A soft reference is an ordinary object, with an event that says what it is.
bool is_weak(const Shape& shape) { return shape.strength >= Strength::weak; }

Object object_of(const Shadow::Entry& entry) {
  const Kind kind = is_weak(entry.shape) ? Kind::reference
                    : entry.slots > 0    ? Kind::scanned
                                         : Kind::opaque;
  // With compact headers, an object without fields is smaller than a trace allows.
  return {std::max(Bytes{entry.shape.size}, least_size(entry.slots)), entry.slots, kind,
          Placement::young};
}

}  // namespace

EpochBuilder::EpochBuilder(Guest& guest, const HeapLayout& layout, const Objects& objects,
                           const SerialHeap& heap, Bytes epoch_length)
    : guest_(guest),
      objects_(objects),
      heap_(heap),
      epoch_length_(epoch_length),
      threads_(layout, objects, shadow_) {}

void EpochBuilder::collection_begins(bool missed_one) {
  dirty_cards_.clear();
  const std::uint8_t* cards = heap_.cards();
  const std::size_t count = shadow_.cards();
  for (std::size_t group = 0; group < count; group += 8) {
    if (load(reinterpret_cast<Pointer>(cards + group)) == ~Pointer{0}) continue;
    for (std::size_t card = group; card < std::min(group + 8, count); ++card) {
      if (cards[card] != clean_card) dirty_cards_.push_back(card);
    }
  }
  if (missed_one) return;
  named_ += Bytes{heap_.old_top() - shadow_.top()};
  shadow_.add(heap_.old_top(), direct_);
}

void EpochBuilder::collection_ends(bool full, Bytes allocated) {
  if (full && !std::exchange(compacted_, false)) forget_dead();
  add_objects();
  add_writes(full);
  threads_.scan();
  mark_reached();
  send_direct_objects();

  if (is_whole_heap_) pin_tops();
  pin_unreached();
  roots_.replace(RootArea::native, threads_.others());
  roots_.replace(RootArea::stack, threads_.main_stack());
  epoch_.totals.stack_depth = threads_.depth();
  send(epoch_, allocated - std::min(allocated, sent_));
  references_.find_freed(shadow_, full);
  for (const Shadow::Entry& entry : survivors_) {
    if (entry.shape.strength != Strength::none) references_.add(entry, shadow_);
    if (const auto number = strings_ ? strings_->of(entry.address, objects_) : std::nullopt) {
      Event event{EventKind::shareable, shadow_.id_of(entry.address), *number};
      guest_.send(Message::event, event);
    }
  }
  for (const SampleLog::Pending& it : samples_.pending()) spent_handles_.push_back(it.handle);
  samples_.clear();
  epoch_.clear();
  direct_.clear();
  first_new_ = shadow_.next_id();
}

void EpochBuilder::send_whole_heap() {
  is_whole_heap_ = true;
  collection_ends(false, {});
  is_whole_heap_ = false;
  sent_ = named_ = {};
  references_.collected_fully();
  survivors_ = std::vector<Shadow::Entry>();
  slot_starts_ = std::vector<std::size_t>();
  epoch_.objects = std::vector<Object>();
  epoch_.slots = std::vector<ObjectId>();
}

void EpochBuilder::compaction_begins(Stamps& stamps) {
  threads_.compaction_begins();
  stamps.apply(shadow_);
}

void EpochBuilder::compaction_ended(std::span<const std::uint32_t> kept) {
  const std::function<Pointer(Pointer)> moved = shadow_.follow(kept);
  roots_.follow(moved);
  threads_.compaction_ended(moved);
  references_.follow(moved);
  for (std::size_t i = 0; i < pinned_.size(); ++i) {
    Pointer& object = pinned_[i].object;
    object = moved(object);
    roots_.update(RootArea::globals, i, {&object, 1});
  }
  rechecks_ = {};
  dirty_cards_.clear();
  for (Shadow::Entry& entry : direct_) entry.address = moved(entry.address);
  compacted_ = true;
}

Bytes EpochBuilder::footprint() const {
  return shadow_.footprint() + resident_in(epoch_.objects) + resident_in(epoch_.slots) +
         resident_in(epoch_.writes) + resident_in(survivors_) + resident_in(slot_starts_);
}

void EpochBuilder::forget_dead() {
  const std::vector<std::pair<Pointer, Pointer>> fillers = shadow_.accept_fillers();
  for (std::size_t i = 0; i < pinned_.size(); ++i) {
    auto& [object, klass] = pinned_[i];
    const auto filler =
        std::ranges::upper_bound(fillers, object, {}, &std::pair<Pointer, Pointer>::second);
    if (filler == fillers.end() || object < filler->first) continue;
    if (object == filler->first && objects_.klass_of(object) == klass) continue;
    object = 0;
    roots_.update(RootArea::globals, i, {&object, 1});
  }
}

void EpochBuilder::add_objects() {
  const Pointer start = shadow_.top();
  survivors_.clear();
  shadow_.add(heap_.old_top(), survivors_);
  named_ += Bytes{shadow_.top() - start};

  slot_starts_.assign(1, 0);
  for (const Shadow::Entry& entry : survivors_) {
    epoch_.objects.push_back(object_of(entry));
    named_ += epoch_.objects.back().size - Bytes{entry.shape.size};
    slot_starts_.push_back(slot_starts_.back() + entry.slots);
  }
  if (!survivors_.empty()) shadow_.read_slots(survivors_.front(), epoch_.slots);
  if (epoch_.slots.size() != slot_starts_.back())
    throw Failure("self-check: the slots of two objects overlap");
}

// Direct objects enter the trace empty, and their contents follow as writes.
void EpochBuilder::add_writes(bool everywhere) {
  const auto compare = [&](std::size_t first, std::size_t end) {
    const std::size_t before = epoch_.writes.size();
    shadow_.compare(first, end, epoch_.writes);
    return epoch_.writes.size() - before;
  };
  const auto card_of = [&](Pointer at) { return (at - heap_.old_bottom()) / card_size; };
  if (everywhere) compare(0, shadow_.cards());
  std::size_t compared = 0;
  for (const std::size_t card : dirty_cards_) {
    const std::size_t end = std::max(compared, shadow_.end_of_cards_marked_by(card));
    compare(std::max(card, compared), end);
    compared = end;
    rechecks_.note_store(card);
  }
  if (!direct_.empty() && !everywhere) {
    const Shadow::Entry& last = direct_.back();
    compare(card_of(direct_.front().address), card_of(last.address + last.shape.size - 1) + 1);
  }
  rechecks_.advance(shadow_.cards(), compare);
  for (Write& write : epoch_.writes) write.young_stores = write.value >= first_new_;
  epoch_.totals.barriers = epoch_.writes.size();
}

std::span<const ObjectId> EpochBuilder::slots_of(std::size_t survivor) const {
  return std::span(epoch_.slots).subspan(slot_starts_[survivor], survivors_[survivor].slots);
}

void EpochBuilder::mark_reached() {
  reached_.assign(direct_.size() + survivors_.size(), false);
  for (const Write& write : epoch_.writes) reach(write.value);
  for (const Pointer root : threads_.main_stack()) reach(shadow_.id_of(root));
  for (const Pointer root : threads_.others()) reach(shadow_.id_of(root));
}

void EpochBuilder::reach(ObjectId id) {
  const auto visit = [&](ObjectId target) {
    if (target < first_new_) return;
    const std::size_t index = raw(target) - raw(first_new_);
    if (reached_[index]) return;
    reached_[index] = true;
    if (index >= direct_.size()) to_scan_.push_back(index - direct_.size());
  };
  for (visit(id); !to_scan_.empty();) {
    const std::size_t survivor = to_scan_.back();
    to_scan_.pop_back();
    std::ranges::for_each(slots_of(survivor), visit);
  }
}

void EpochBuilder::pin(Pointer object) {
  pinned_.push_back({object, objects_.klass_of(object)});
  roots_.resize(RootArea::globals, pinned_.size());
  roots_.update(RootArea::globals, pinned_.size() - 1, {&object, 1});
  reach(shadow_.id_of(object));
}

// In a heap that has been compacted, addresses say nothing of what holds what.
void EpochBuilder::pin_tops() {
  std::vector<bool> has_holder(survivors_.size());
  for (std::size_t i = 0; i < survivors_.size(); ++i) {
    if (survivors_[i].shape.is_mirror) reach(first_new_ + i);
    for (const ObjectId target : slots_of(i)) {
      if (target >= first_new_) has_holder[raw(target) - raw(first_new_)] = true;
    }
  }
  for (std::size_t i = 0; i < survivors_.size(); ++i) {
    if (!reached_[i] && !has_holder[i]) pin(survivors_[i].address);
  }
}

// The JVM holds classes, and whatever else survived with no reference that is known here. It
// copies what its roots hold first, so going by address pins those and not their children.
void EpochBuilder::pin_unreached() {
  for (const Shadow::Entry& entry : direct_) {
    if (entry.shape.is_mirror && entry.address != 0) pin(entry.address);
  }
  for (std::size_t i = 0; i < survivors_.size(); ++i) {
    if (survivors_[i].shape.is_mirror || !reached_[direct_.size() + i]) pin(survivors_[i].address);
  }
}

// Arrays larger than eden start no collection, so any amount of them may come at once. They go in
// short epochs of their own, and those still in use are held by roots until the real one ends.
void EpochBuilder::send_direct_objects() {
  constexpr auto held = static_cast<std::size_t>(RootArea::plugins);
  Epoch part;
  part.totals = last_totals_;
  part.clear();
  Bytes size;
  for (std::size_t i = 0; i < direct_.size(); ++i) {
    const Object& object = part.objects.emplace_back(object_of(direct_[i]));
    part.slots.resize(part.slots.size() + object.slots, ObjectId::null);
    if (reached_[i] || direct_[i].shape.is_mirror) {
      part.root_changes.push_back(
          {RootArea::plugins, part.totals.root_counts[held]++, first_new_ + i});
    }
    size += object.size;
    if (size < epoch_length_ && i + 1 < direct_.size()) continue;
    send(part, std::exchange(size, {}));
    part.clear();
  }
}

// The dead go with the last epoch. So does the rare object that another thread's collection gave
// an id before its sample was in the log.
void EpochBuilder::add_samples(Epoch& epoch) {
  constexpr Pointer tag_bits = 3;
  for (const SampleLog::Pending& it : samples_.pending()) {
    const ObjectId id = shadow_.id_of(load(it.handle & ~tag_bits));
    const std::uint64_t index = raw(id) - raw(first_unsent_);
    if (index < epoch.objects.size()) {
      samples_.write(it, static_cast<std::uint32_t>(index + 1), epoch.sampling);
    } else if (id < first_new_ && &epoch == &epoch_) {
      samples_.write(it, 0, epoch.sampling);
    }
  }
  first_unsent_ = first_unsent_ + epoch.objects.size();
}

void EpochBuilder::send(Epoch& epoch, Bytes allocated) {
  add_samples(epoch);
  Bytes surviving;
  for (const Object& object : epoch.objects) surviving += object.size;
  // The JVM's own threads allocate a little, uncounted. Nor does it count objects: the dead are
  // taken to be of a typical size.
  constexpr Bytes typical_object{40};
  epoch.totals.young_bytes = std::max(allocated, surviving);
  epoch.totals.young_objects =
      epoch.objects.size() + (epoch.totals.young_bytes - surviving).count / typical_object.count;
  guest_.send(Message::epoch, epoch);
  last_totals_ = epoch.totals;
  sent_ += epoch.totals.young_bytes;
}

}  // namespace gcsim::record::hotspot

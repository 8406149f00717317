#include "runtimes/hotspot/guest/record/shadow.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "traces/record/guest/guest.hpp"

namespace gcsim::record::hotspot {

template <class Visit>
void Shadow::for_each_slot(std::size_t first_card, std::size_t end_card, Visit visit) const {
  for (std::size_t index = first_card; index < end_card; ++index) {
    std::uint32_t number = cards_[index].slots_before;
    Pointer start = bottom_ + index * card_size;
    for (std::uint64_t bits : cards_[index].slots) {
      for (; bits != 0; bits &= bits - 1) {
        visit(start + slot_grain * std::countr_zero(bits), number++);
      }
      start += card_size / 2;
    }
  }
}

void Shadow::mark_slots(Pointer first, std::size_t count) {
  if (first - bottom_ + count * objects_.slot_size() > cards_.size() * card_size)
    throw Failure("self-check: an object's slots lie beyond the old generation");
  const std::size_t step = objects_.slot_size() / slot_grain;
  for (std::size_t bit = (first - bottom_) / slot_grain; count > 0; --count, bit += step) {
    cards_[bit / 128].slots[bit / 64 % 2] |= std::uint64_t{1} << bit % 64;
  }
}

// `slots` counts those of all objects.
inline Shadow::Entry Shadow::add_one(Pointer end, std::uint32_t& slots) {
  std::uint32_t own = 0;
  const Shape shape = objects_.describe(top_, [&](Pointer first, std::size_t count) {
    mark_slots(first, count);
    own += count;
  });
  if (shape.size < 8 + slot_grain * own || shape.size > end - top_)
    throw Failure("self-check: an object does not fit its place in the old generation");
  if (Bytes{shape.size} > max_object_size)
    throw Failure("the program allocated an array of 2 GiB or more, which a trace cannot hold");
  cards_[card_of(top_)].starts |= std::uint64_t{1} << ((top_ - bottom_) % card_size / 8);
  extents_.push_back({std::exchange(slots, slots + own), shape.is_array});
  return {std::exchange(top_, top_ + shape.size), shape, own};
}

void Shadow::add(Pointer end, std::vector<Entry>& added) {
  const std::size_t counted = cards_.size();
  cards_.resize((end - bottom_ + card_size - 1) / card_size);
  auto slots = static_cast<std::uint32_t>(fingerprints_.size());
  while (top_ < end) added.push_back(add_one(end, slots));
  fingerprints_.resize(slots);
  count_from(counted);
}

// Each slot keeps the target that the trace last gave it, so comparing then finds what changed.
std::function<Pointer(Pointer)> Shadow::follow(std::span<const std::uint32_t> kept) {
  auto before = std::make_shared<const Shadow>(std::move(*this));
  first_fresh_ = before->next_id();
  top_ = bottom_;
  covered_ = {};
  carried_ = {};
  extents_ = {};
  fingerprints_ = {};
  carried_.reserve(kept.size());
  extents_.reserve(before->objects());
  fingerprints_.reserve(before->fingerprints_.size());
  cards_.assign(before->cards(), {});
  constexpr std::uint32_t dead = ~0U;
  Table<std::uint32_t> words(before->objects(), dead);  // from the bottom
  std::uint32_t slots = 0;
  for (const std::uint32_t number : kept) {
    const Entry entry = add_one(before->top_, slots);
    words[number] = static_cast<std::uint32_t>((entry.address - bottom_) / 8);
    carried_.push_back(before->id_at(number));
    const auto first = before->fingerprints_.begin() + before->extents_[number].first_slot;
    fingerprints_.insert(fingerprints_.end(), first, first + entry.slots);
  }
  cards_.resize(cards());
  count_from(0);

  auto moved = [before, words = std::move(words)](Pointer address) -> Pointer {
    if (address < before->bottom_ || address >= before->top_) return address;
    if (!is_object(before->id_of(address))) return 0;
    const std::uint32_t word = words[before->number_at(address)];
    return word == dead ? 0 : before->bottom_ + Pointer{8} * word;
  };
  for (std::uint32_t& fingerprint : fingerprints_) {
    if (fingerprint == 0) continue;
    const Pointer now = moved(objects_.with_fingerprint(fingerprint, bottom_));
    fingerprint = now == 0 ? dead : objects_.fingerprint_of(now);
  }
  return moved;
}

void Shadow::count_from(std::size_t card) {
  for (std::size_t i = std::max<std::size_t>(card, 1); i < cards_.size(); ++i) {
    const Card& before = cards_[i - 1];
    cards_[i].objects_before = before.objects_before + std::popcount(before.starts);
    cards_[i].slots_before =
        before.slots_before + std::popcount(before.slots[0]) + std::popcount(before.slots[1]);
  }
}

void Shadow::read_slots(const Entry& first, std::vector<ObjectId>& targets) {
  for_each_slot(card_of(first.address), cards(), [&](Pointer slot, std::uint32_t number) {
    if (slot < first.address) return;
    fingerprints_[number] = objects_.fingerprint(slot);
    targets.push_back(id_of(objects_.target(slot)));
  });
}

// A filler looks like any other object without slots. Its header may cover a dead object's slot,
// and the last one may reach past `top`, over dead objects that never had an id.
std::vector<std::pair<Pointer, Pointer>> Shadow::accept_fillers() {
  std::vector<std::pair<Pointer, Pointer>> extents;
  const std::size_t counted = cards_.size();
  Pointer at = bottom_;
  covered_ = {};
  while (at < top_) {
    if (!is_object(id_of(at))) throw Failure("a full collection moved objects");
    bool has_slots = false;
    const Shape shape = objects_.describe(at, [&](Pointer, std::size_t) { has_slots = true; });
    const Pointer end = at + shape.size;
    if (!has_slots) {
      const std::size_t end_card = std::min(card_of(at) + 2, cards());
      for_each_slot(card_of(at), end_card, [&](Pointer slot, std::uint32_t number) {
        if (slot >= at && slot < end) fingerprints_[number] = objects_.fingerprint(slot);
      });
      extents.emplace_back(at, end);
      if (end >= top_ || number_at(end) > number_at(at) + 1)
        covered_ += Bytes{shape.size} * (end != top_);
    }
    at = end;
  }
  top_ = at;
  cards_.resize(cards());
  count_from(counted);
  return extents;
}

[[gnu::noinline]] Write Shadow::write_to(Pointer slot, std::uint32_t number) const {
  const Card& card = cards_[card_of(slot)];
  const std::size_t later_words = 63 - (slot - bottom_) % card_size / 8;
  const std::size_t object = card.objects_before + std::popcount(card.starts << later_words) - 1;
  return {id_at(object), id_of(objects_.target(slot)), number - extents_[object].first_slot};
}

void Shadow::compare(std::size_t first_card, std::size_t end_card, std::vector<Write>& writes) {
  for_each_slot(first_card, end_card, [&](Pointer slot, std::uint32_t number) {
    const std::uint32_t now = objects_.fingerprint(slot);
    if (now == fingerprints_[number]) [[likely]]
      return;
    fingerprints_[number] = now;
    writes.push_back(write_to(slot, number));
  });
}

std::size_t Shadow::end_of_cards_marked_by(std::size_t card) const {
  std::size_t end = card + 1;
  if (cards_[card].starts == 0 || end == cards()) return end;
  const std::size_t next_object = cards_[end].objects_before;
  if (extents_[next_object - 1].is_array) return end;
  const std::size_t end_slot =
      next_object < extents_.size() ? extents_[next_object].first_slot : fingerprints_.size();
  while (end < cards() && cards_[end].slots_before < end_slot) ++end;
  return end;
}

Bytes Shadow::footprint() const {
  return resident_in(cards_) + resident_in(extents_) + resident_in(fingerprints_) +
         resident_in(carried_);
}

}  // namespace gcsim::record::hotspot

#include "runtimes/hotspot/guest/shadow.hpp"

#include <algorithm>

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

void Shadow::add(Pointer end, std::vector<Entry>& added) {
  const std::size_t counted = cards_.size();
  cards_.resize((end - bottom_ + card_size - 1) / card_size);
  auto slots = static_cast<std::uint32_t>(fingerprints_.size());
  while (top_ < end) {
    std::uint32_t own = 0;
    const Shape shape = objects_.describe(top_, [&](Pointer first, std::size_t count) {
      mark_slots(first, count);
      own += count;
    });
    if (Bytes{shape.size} < least_size(own) || shape.size > end - top_)
      throw Failure("self-check: an object does not fit its place in the old generation");
    if (Bytes{shape.size} > max_object_size)
      throw Failure("the program allocated an array of 2 GiB or more, which a trace cannot hold");
    cards_[card_of(top_)].starts |= std::uint64_t{1} << ((top_ - bottom_) % card_size / 8);
    extents_.push_back({slots, shape.is_array});
    added.push_back({top_, shape, own});
    slots += own;
    top_ += shape.size;
  }
  fingerprints_.resize(slots);
  count_from(counted);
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
  return {ObjectId::first + object, id_of(objects_.target(slot)),
          number - extents_[object].first_slot};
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
  return Bytes{cards_.size() * sizeof(Card) + extents_.size() * sizeof(Extent) +
               fingerprints_.size() * sizeof(std::uint32_t)};
}

}  // namespace gcsim::record::hotspot

#include "analysis/sites/looks.hpp"

#include <algorithm>
#include <bit>
#include <span>

namespace gcsim {
namespace {

// An object with more slots is taken for an array, whose length and indices say little.
constexpr std::uint32_t record_slots = 16;
constexpr std::uint32_t telling_slots = 6;

// Never zero, which stands for none.
Container container_named(std::uint64_t name) {
  return static_cast<Container>(blend(7, name) | 1) & ~static_container;
}

}  // namespace

void LookFinder::take(const Epoch& epoch) {
  for (const Traits& it : traits_) containers_.push_back(it.container);
  first_ = first_ + traits_.size();
  find_shapes(epoch);
  find_bodies(epoch);
  for (const Write& write : epoch.writes)
    note_holder(write.value, nobody, 1 + std::min(write.slot, record_slots));
  find_containers(epoch);
}

void LookFinder::find_shapes(const Epoch& epoch) {
  traits_.clear();
  std::uint32_t slot = 0;
  for (const Object& object : epoch.objects) {
    const std::uint64_t words = to_words(object.size).count;
    const bool is_record = object.slots > 0 && object.slots <= record_slots;
    const std::uint64_t shape = std::min(object.slots, record_slots + 1) << 2 |
                                static_cast<std::uint8_t>(object.kind) |
                                (is_record ? words : 0) << 8;
    const std::uint64_t size = words <= 8 ? words : 8 + std::bit_width(words);
    traits_.push_back({shape + 3, (shape | size << 40) + 3, 0, 0, nobody, 0, slot, 0});
    slot += object.slots;
  }
}

void LookFinder::find_bodies(const Epoch& epoch) {
  for (std::uint32_t i = 0; i < traits_.size(); ++i) {
    const std::uint32_t count = epoch.objects[i].slots;
    Traits& it = traits_[i];
    // One large array that is taken for a site's small ones would bring all that it holds along.
    it.body = count == 0 || count > record_slots ? it.exact_shape : it.shape;
    it.exact_body = it.exact_shape;
    for (std::uint32_t slot = 0; slot < count; ++slot) {
      const ObjectId target = epoch.slots[it.first_slot + slot];
      note_holder(target, i, count > record_slots ? 0 : slot);
      if (slot >= (count > record_slots ? 1 : telling_slots)) continue;
      const std::uint64_t shape = target >= first_ ? traits_[raw(target) - raw(first_)].shape : 0;
      it.body = blend(it.body, shape);
      it.exact_body =
          blend(it.exact_body, shape != 0 ? shape : std::min<std::uint64_t>(raw(target), 2));
    }
  }
}

void LookFinder::note_holder(ObjectId held, std::uint32_t holder, std::uint32_t way) {
  if (held < first_) return;
  Traits& it = traits_[raw(held) - raw(first_)];
  if (it.holder != nobody || it.way != 0) return;
  it.holder = holder;
  it.way = way;
}

// Places on the stack come and go, so only static data counts among the roots.
void LookFinder::find_containers(const Epoch& epoch) {
  const auto put_static = [&](auto is_due) {
    for (const RootChange& it : epoch.root_changes) {
      if (it.area == RootArea::globals && it.value >= first_ && is_due(it.value))
        put_under(container_named(~std::uint64_t{it.index}) | static_container, it.value, epoch);
    }
  };
  // A class has its static fields in what would be taken for an array.
  put_static(
      [&](ObjectId id) { return epoch.objects[raw(id) - raw(first_)].slots > record_slots; });
  for (std::size_t i = 0; i < traits_.size(); ++i) {
    if (epoch.objects[i].slots > record_slots)
      put_under(container_named(raw(first_) + i), first_ + i, epoch);
  }
  for (const Write& write : epoch.writes) {
    if (write.value < first_ || write.object >= first_) continue;
    const Container own = containers_[raw(write.object)];
    put_under(own != 0 ? own : container_named(blend(raw(write.object), write.slot)), write.value,
              epoch);
  }
  put_static([](ObjectId) { return true; });
}

void LookFinder::put_under(Container container, ObjectId top, const Epoch& epoch) {
  const auto put = [&](ObjectId id) {
    if (id < first_) return;
    const auto object = static_cast<std::uint32_t>(raw(id) - raw(first_));
    if (traits_[object].container != 0) return;
    if ((container & static_container) != 0 && id != top &&
        epoch.objects[object].slots > record_slots)
      return;
    traits_[object].container = container;
    to_scan_.push_back(object);
  };
  for (put(top); !to_scan_.empty();) {
    const std::uint32_t object = to_scan_.back();
    to_scan_.pop_back();
    std::ranges::for_each(
        std::span(epoch.slots).subspan(traits_[object].first_slot, epoch.objects[object].slots),
        put);
  }
}

Looks LookFinder::operator[](std::size_t object) const {
  const Traits& it = traits_[object];
  const bool is_held = it.holder != nobody;
  return {blend(blend(blend(1, it.exact_body), it.way), is_held ? traits_[it.holder].body : 0),
          blend(blend(blend(2, it.body), it.way), is_held ? traits_[it.holder].shape : 0),
          blend(3, it.body), it.container};
}

}  // namespace gcsim

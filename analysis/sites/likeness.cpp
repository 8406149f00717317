#include "analysis/sites/likeness.hpp"

#include <algorithm>
#include <bit>
#include <span>

namespace gcsim {
namespace {

// An object with more slots is taken for an array, whose length and indices say little.
constexpr std::uint32_t record_slots = 16;
constexpr std::uint32_t telling_slots = 6;

constexpr std::uint64_t blend(std::uint64_t hash, std::uint64_t more) {
  return std::rotl((hash ^ more) * 0x9e3779b97f4a7c15, 29) + 1;
}

}  // namespace

void LookFinder::take(const Epoch& epoch) {
  first_ = next_;
  skip(epoch);
  traits_.resize(epoch.objects.size());
  for (std::size_t i = 0; i < traits_.size(); ++i) {
    const Object& object = epoch.objects[i];
    const std::uint64_t words = to_words(object.size).count;
    const bool is_record = object.slots > 0 && object.slots <= record_slots;
    const std::uint64_t shape = std::min(object.slots, record_slots + 1) << 2 |
                                static_cast<std::uint8_t>(object.kind) |
                                (is_record ? words : 0) << 8;
    const std::uint64_t size = words <= 8 ? words : 8 + std::bit_width(words);
    traits_[i] = {shape + 3, (shape | size << 40) + 3, 0, 0, nobody, 0};
  }
  const ObjectId* slots = epoch.slots.data();
  for (std::uint32_t i = 0; i < traits_.size(); ++i) {
    const std::uint32_t count = epoch.objects[i].slots;
    Traits& it = traits_[i];
    it.body = count == 0 ? it.exact_shape : it.shape;
    it.exact_body = it.exact_shape;
    for (std::uint32_t slot = 0; slot < count; ++slot) {
      note_holder(slots[slot], i, count > record_slots ? 0 : slot);
      if (slot >= (count > record_slots ? 1 : telling_slots)) continue;
      const ObjectId target = slots[slot];
      const std::uint64_t shape = target >= first_ ? traits_[raw(target) - raw(first_)].shape : 0;
      it.body = blend(it.body, shape);
      it.exact_body =
          blend(it.exact_body, shape != 0 ? shape : std::min<std::uint64_t>(raw(target), 2));
    }
    slots += count;
  }
  for (const Write& write : epoch.writes)
    note_holder(write.value, nobody, 1 + std::min(write.slot, record_slots));
}

void LookFinder::note_holder(ObjectId held, std::uint32_t holder, std::uint32_t way) {
  if (held < first_) return;
  Traits& it = traits_[raw(held) - raw(first_)];
  if (it.holder != nobody || it.way != 0) return;
  it.holder = holder;
  it.way = way;
}

Looks LookFinder::operator[](std::size_t object) const {
  const Traits& it = traits_[object];
  const bool is_held = it.holder != nobody;
  return {blend(blend(blend(1, it.exact_body), it.way), is_held ? traits_[it.holder].body : 0),
          blend(blend(blend(2, it.body), it.way), is_held ? traits_[it.holder].shape : 0),
          blend(3, it.body)};
}

Likeness::Likeness(std::vector<std::uint64_t> active) : active_(std::move(active)) {
  for (std::uint64_t& parts : active_) parts |= parts << 1 | parts >> 1;
}

void Likeness::learn(const Looks& looks, SiteId site, double weight) {
  for (const std::uint64_t look : looks) votes_[look][site] += weight;
}

SiteId Likeness::site_like(const Looks& looks, unsigned part) {
  const std::uint64_t question = looks.front() + part;
  auto& answer = answers_[question % remembered];
  if (answer.first != question) answer = {question, decide(looks, part)};
  return answer.second;
}

// A rough likeness counts only if it leaves little doubt. One cell of a list that is given to the
// wrong site would seem to hold all the rest.
SiteId Likeness::decide(const Looks& looks, unsigned part) const {
  constexpr double little_doubt = 0.9;
  for (const std::uint64_t look : looks) {
    const auto found = votes_.find(look);
    if (found == votes_.end()) continue;
    double all = 0;
    std::pair<double, SiteId> most{};
    for (const auto& [site, weight] : found->second) {
      if ((active_[site] >> part & 1) == 0) continue;
      all += weight;
      most = std::max(most, {weight, site});
    }
    if (all == 0) continue;
    return look == looks.front() || most.first >= little_doubt * all ? most.second : no_site;
  }
  return no_site;
}

}  // namespace gcsim

// Compiled code marks no card when it stores a constant null, so clean memory has to be compared
// too. Memory that is young, or was lately stored to, changes most, and is compared most often.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace gcsim::record::hotspot {

class RecheckSchedule {
 public:
  void note_store(std::size_t card) {
    if (card / region_cards >= regions_.size()) return;
    Region& region = regions_[card / region_cards];
    region.filled = std::max(region.filled, now_ - std::min(now_, 2 * wait_after_store));
    region.due = std::min(region.due, now_ + wait_after_store);
  }

  // Once an epoch. Calls `visit(first, end)` with the cards that are due, which returns how many
  // changes it found.
  template <class Visit>
  void advance(std::size_t cards, Visit visit) {
    regions_.resize((cards + region_cards - 1) / region_cards, {now_, now_});
    const std::uint64_t longest_wait =
        std::max<std::uint64_t>(least_longest_wait, regions_.size() / old_regions_per_epoch);
    for (std::size_t i = 0; i < regions_.size(); ++i) {
      Region& region = regions_[i];
      if (region.due > now_) continue;
      if (visit(i * region_cards, std::min(cards, (i + 1) * region_cards)) >= many_nulls)
        watch_around(i);
      if (i + 1 == regions_.size()) region.filled = now_;
      region.due =
          now_ + 1 +
          (now_ < region.watched_until ? 0 : std::min((now_ - region.filled) / 2, longest_wait));
    }
    ++now_;
  }

 private:
  static constexpr std::size_t region_cards = 256;
  static constexpr std::size_t old_regions_per_epoch = 8;
  static constexpr std::uint64_t least_longest_wait = 16;
  static constexpr std::uint64_t wait_after_store = 8;
  static constexpr std::size_t many_nulls = 64;

  struct Region {
    // The last epoch in which it gained objects, or one shortly before its last store.
    std::uint64_t filled;
    std::uint64_t due;
    std::uint64_t watched_until = 0;  // in every epoch
  };

  // A queue clears its slots one after another, and comes round again.
  void watch_around(std::size_t index) {
    for (std::size_t i = index - (index > 0); i < std::min(index + 2, regions_.size()); ++i) {
      regions_[i].watched_until = now_ + least_longest_wait;
      regions_[i].due = std::min(regions_[i].due, now_ + 1);
    }
  }

  std::vector<Region> regions_;
  std::uint64_t now_ = 0;
};

}  // namespace gcsim::record::hotspot

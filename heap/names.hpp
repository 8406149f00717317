// Finds the object that a trace's id stands for. To a collector this is one more set of weak
// roots, so objects need not carry their ids, and the table shrinks with the heap.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "heap/store.hpp"
#include "traces/epoch.hpp"

namespace gcsim {

class Names {
 public:
  // Room for the places of the next `count` ids.
  Ref* add(std::size_t count) {
    recent_.resize(recent_.size() + count);
    return recent_.data() + recent_.size() - count;
  }

  // Null if the model has freed the object. That happens when the recorded run read a weak
  // pointer that this run had already cleared.
  Ref use(ObjectId id) { return resolve<true>(id); }
  // The same for many ids. Recent ones go first, without a branch, and the others' cache misses
  // then overlap.
  void use_all(std::span<const ObjectId> ids, Ref* places) {
    older_.resize(std::max(older_.size(), ids.size()));
    std::uint32_t* older = older_.data();
    for (std::size_t i = 0; i < ids.size(); ++i) {
      const bool settled = is_settled(ids[i]);
      places[i] = recent_[recent_position(ids[i]) & (std::uint64_t{settled} - 1)];
      *older = static_cast<std::uint32_t>(i);
      older += settled;
    }
    for (const std::uint32_t i : std::span(older_.data(), older)) places[i] = look_up<true>(ids[i]);
  }
  // For a weak slot, which neither keeps its target alive nor minds its loss.
  Ref peek(ObjectId id) { return resolve<false>(id); }
  [[nodiscard]] std::uint64_t lost_references() const { return lost_; }

  // Visits the settled objects that were used since the last call.
  template <class Visit>
  void drain_used(Visit visit) {
    for (Group& group : groups_) {
      for (std::uint64_t used = group.used; used != 0; used &= used - 1) {
        visit(settled_[group.position(used & -used)]);
      }
      group.used = 0;
    }
  }
  void forget_used() {
    for (Group& group : groups_) group.used = 0;
  }

  // After a minor collection. `moved` gives an object's new place, or null if it died.
  template <class Moved>
  void settle_recent(Moved moved) {
    std::size_t size = settled_.size();
    settled_.resize(size + recent_.size());
    const std::uint64_t end = first_recent_ + recent_.size() - special;
    for (std::uint64_t id = first_recent_; id < end;) {
      const std::uint64_t number = id / group_size;
      const std::size_t start = size;
      std::uint64_t alive = 0;
      for (const std::uint64_t last = std::min(end, (number + 1) * group_size); id < last; ++id) {
        const Ref place = moved(recent_[id - first_recent_ + special]);
        settled_[size] = place;
        size += place != null_ref;
        alive |= std::uint64_t{place != null_ref} << id % group_size;
      }
      if (alive != 0) extend(number, alive, start);
    }
    settled_.resize(size);
    first_recent_ = end;
    recent_.resize(special);
  }

  // The same for older objects, after marking or compacting.
  template <class Moved>
  void update_settled(Moved moved) {
    // A loop of its own lets the cache misses overlap.
    for (Ref& place : settled_) place = moved(place);
    std::size_t size = 0;
    std::size_t groups = 0;
    for (Group group : groups_) {
      std::size_t from = group.start;
      group.start = static_cast<std::uint32_t>(size);
      for (std::uint64_t left = group.alive; left != 0; left &= left - 1) {
        const Ref place = settled_[from++];
        settled_[size] = place;
        size += place != null_ref;
        group.alive ^= left & -left & -std::uint64_t{place == null_ref};
      }
      group.used &= group.alive;
      if (group.alive != 0) groups_[groups++] = group;
    }
    settled_.resize(size);
    groups_.resize(groups);
    reindex();
  }

 private:
  static constexpr std::uint64_t special = raw(ObjectId::first);
  static constexpr std::uint64_t group_size = 64;

  // The survivors among 64 consecutive ids. Their places are packed in `settled_`.
  struct Group {
    std::uint64_t number;
    std::uint64_t alive;
    std::uint64_t used;
    std::uint32_t start;

    [[nodiscard]] std::size_t position(std::uint64_t bit) const {
      return start + count_bits(alive & (bit - 1));
    }
  };

  // Without a flag for the CPU, std::popcount is a library call.
  static constexpr std::uint64_t count_bits(std::uint64_t n) {
    n -= n >> 1 & 0x5555555555555555;
    n = (n & 0x3333333333333333) + (n >> 2 & 0x3333333333333333);
    return ((n + (n >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56;
  }

  [[nodiscard]] bool is_settled(ObjectId id) const {
    return raw(id) - special < first_recent_ - special;
  }
  [[nodiscard]] std::uint64_t recent_position(ObjectId id) const {
    return raw(id) - ((first_recent_ - special) & -std::uint64_t{is_object(id)});
  }

  template <bool Strong>
  Ref resolve(ObjectId id) {
    return is_settled(id) ? look_up<Strong>(id) : recent_[recent_position(id)];
  }

  template <bool Strong>
  [[gnu::always_inline]] Ref look_up(ObjectId id) {
    const std::uint64_t bit = std::uint64_t{1} << raw(id) % group_size;
    const std::uint32_t entry = bucket(raw(id) / group_size);
    if (entry == 0 || (groups_[entry - 1].alive & bit) == 0) {
      lost_ += Strong;
      return null_ref;
    }
    Group& group = groups_[entry - 1];
    if (Strong) group.used |= bit;
    return settled_[group.position(bit)];
  }

  std::uint32_t& bucket(std::uint64_t number) {
    // Neighbouring groups stay neighbours, and runs of them are scattered.
    std::size_t at = number + (number / 16 * 0x9e3779b97f4a7c15 >> 32);
    for (;; ++at) {
      std::uint32_t& entry = index_[at & (index_.size() - 1)];
      if (entry == 0 || groups_[entry - 1].number == number) return entry;
    }
  }

  void extend(std::uint64_t number, std::uint64_t alive, std::size_t start) {
    if (!groups_.empty() && groups_.back().number == number) {
      groups_.back().alive |= alive;
      return;
    }
    groups_.push_back({number, alive, 0, static_cast<std::uint32_t>(start)});
    if (4 * groups_.size() > index_.size()) return reindex();
    bucket(number) = static_cast<std::uint32_t>(groups_.size());
  }

  void reindex() {
    index_.assign(std::bit_ceil(6 * groups_.size() + 1), 0);
    std::uint32_t entry = 0;
    for (const Group& group : groups_) bucket(group.number) = ++entry;
  }

  std::vector<Ref> recent_{null_ref, foreign_ref};  // then each object since the last settling
  std::uint64_t first_recent_ = special;
  std::vector<Ref> settled_;
  std::vector<Group> groups_;
  std::vector<std::uint32_t> index_{0};  // an open hash table of positions in groups_, plus one
  std::vector<std::uint32_t> older_;
  std::uint64_t lost_ = 0;
};

}  // namespace gcsim

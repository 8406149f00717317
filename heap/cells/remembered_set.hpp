// The old slots that may point into the nursery.
#pragma once

#include <vector>

#include "heap/store.hpp"

namespace gcsim {

class RememberedSet {
 public:
  struct WeakSlot {
    Ref ephemeron;
    Ref slot;
  };

  void add(Ref slot) { slots_.push_back(slot); }
  void add_weak(Ref ephemeron, Ref slot) { weak_slots_.push_back({ephemeron, slot}); }
  // The runtime's table gains an entry whenever a young value replaces one that is not, even if
  // the slot is there already. Such entries cost time and fill the table, and need no keeping.
  void add_duplicates(std::uint64_t count) { duplicates_ += count; }

  [[nodiscard]] const std::vector<Ref>& slots() const { return slots_; }
  [[nodiscard]] const std::vector<WeakSlot>& weak_slots() const { return weak_slots_; }
  [[nodiscard]] std::uint64_t entries() const { return slots_.size() + duplicates_; }

  void clear() {
    slots_.clear();
    weak_slots_.clear();
    duplicates_ = 0;
  }

 private:
  std::vector<Ref> slots_;
  std::vector<WeakSlot> weak_slots_;
  std::uint64_t duplicates_ = 0;
};

}  // namespace gcsim

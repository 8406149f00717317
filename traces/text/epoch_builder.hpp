// Gathers single allocations, stores and root changes into epochs that a reader will accept.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "traces/event.hpp"

namespace gcsim {

// Totals that the caller knows better than the builder, which counts only what it is shown.
struct StatedTotals {
  std::optional<std::uint64_t> young_objects{};
  std::optional<std::uint64_t> barriers{};
  std::optional<std::uint64_t> stack_depth{};  // in bytes; carries over
};

// Its errors give the cause, and leave naming the place to the caller.
class EpochBuilder {
 public:
  explicit EpochBuilder(TraceSink& sink) : sink_(sink) {}

  // Slots beyond `values` start null.
  ObjectId allocate(const Object& object, std::span<const ObjectId> values = {});
  void garbage(Bytes bytes, std::uint64_t objects);
  // A store that brings its own `young_stores` is not merged with earlier ones to its slot.
  void write(ObjectId object, std::uint32_t slot, ObjectId value,
             std::optional<std::uint32_t> young_stores = {});
  void resize_roots(RootArea area, std::uint32_t count);
  void set_root(RootArea area, std::uint32_t index, ObjectId value);  // grows the area to fit
  Sampling& sampling() { return epoch_.sampling; }
  Domains& domains() { return epoch_.domains; }
  // As a sample names it.
  [[nodiscard]] std::uint32_t place_in_epoch(ObjectId object) const;
  // Lets a caller use stand-ins for objects that come later in the epoch.
  void replace_values(const std::function<ObjectId(ObjectId)>& replace);
  void end_epoch(const StatedTotals& stated = {});

  [[nodiscard]] ObjectId next_id() const { return ObjectId::first + slot_counts_.size(); }
  [[nodiscard]] const EpochTotals& totals() const { return epoch_.totals; }
  [[nodiscard]] Placement next_young_placement() const { return next_young_placement_; }

 private:
  struct Store {
    Write write;
    bool counted = false;
  };

  void add_young(Bytes bytes, std::uint64_t objects);
  void merge_stores();
  [[nodiscard]] bool is_newborn(ObjectId id) const;

  TraceSink& sink_;
  Epoch epoch_;
  ObjectId epoch_start_ = ObjectId::first;
  std::deque<std::uint32_t> slot_counts_;  // of every object so far
  std::vector<std::size_t> first_slots_;   // of this epoch's objects
  std::vector<Store> stores_;
  std::array<std::uint32_t, root_areas> most_roots_{};  // at any time in this epoch
  Placement next_young_placement_ = Placement::young;
  bool in_direct_block_ = false;
};

}  // namespace gcsim

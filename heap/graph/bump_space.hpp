// A contiguous space that is filled from the bottom: a nursery, a survivor space or a semispace.
#pragma once

#include "heap/graph/plan.hpp"

namespace gcsim {

// Pages cost a fault when they are first used, and are resident from then on.
class HighWater {
 public:
  [[nodiscard]] Bytes resident() const { return touched_; }

  template <Meter M>
  void reach(Bytes end, Kit<M>& kit) {
    if (end <= touched_) return;
    const std::uint64_t pages = (end - touched_ + page_size - Bytes{1}).count / page_size.count;
    kit.count_growth(pages);
    touched_ += page_size * pages;
  }

  void assume_all() { touched_ = Bytes{UINT64_MAX}; }
  void release_above(Bytes end) { touched_ = std::min(touched_, end); }

 private:
  Bytes touched_;
};

template <Meter M>
class BumpSpace {
 public:
  BumpSpace(Kit<M>& kit, Space space, Address base) : kit_(&kit), space_(space), base_(base) {}

  [[nodiscard]] Address base() const { return base_; }
  [[nodiscard]] Bytes used() const { return used_; }
  [[nodiscard]] Bytes resident() const { return pages_.resident(); }
  // In the order of their addresses.
  [[nodiscard]] const std::vector<Ref>& objects() const { return objects_; }

  // The program's allocation.
  void consume(Bytes bytes) {
    used_ += bytes;
    pages_.reach(used_, *kit_);
    kit_->meter.allocate_below(base_ + used_, bytes);
  }

  // Gives an address to an object that is part of what was consumed.
  void place(Ref object, Bytes gap) {
    placed_ = std::min(placed_ + gap, used_);
    kit_->graph[object].move_to(space_, base_ + placed_);
    placed_ += kit_->graph[object].size();
    objects_.push_back(object);
  }

  // Puts an object on top, after a hole.
  void append(Ref object, Bytes hole = {}) {
    kit_->graph[object].move_to(space_, base_ + used_ + hole);
    placed_ = used_ += hole + kit_->graph[object].size();
    pages_.reach(used_, *kit_);
    objects_.push_back(object);
  }

  void copy(Ref object) {
    kit_->meter_copy(kit_->graph[object], base_ + used_);
    append(object);
  }

  // Frees what the latest trace did not reach, and empties the space. Returns the rest, which the
  // caller has moved or must move.
  std::vector<Ref> release() {
    kit_->sweep(objects_);
    placed_ = used_ = Bytes{};
    std::vector<Ref> survivors = objects_;
    objects_.clear();
    return survivors;
  }

  // Frees what the latest trace did not reach, and leaves the rest in place.
  void forget_dead() { kit_->sweep(objects_); }

  void leave_pages_to_caller() { pages_.assume_all(); }
  void touch_up_to(Bytes end) { pages_.reach(end, *kit_); }
  void uncommit_above(Bytes end) { pages_.release_above(end); }
  // Only while it is empty.
  void move_to(Address base) { base_ = base; }

 private:
  Kit<M>* kit_;
  Space space_;
  Address base_;
  Bytes used_;
  Bytes placed_;
  HighWater pages_;
  std::vector<Ref> objects_;
};

}  // namespace gcsim

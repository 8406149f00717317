// Objects that take whole pages and never move. A young one is promoted in place.
#pragma once

#include <map>

#include "heap/graph/plan.hpp"
#include "heap/graph/regions.hpp"

namespace gcsim {

template <Meter M>
class LargeObjectSpace {
 public:
  explicit LargeObjectSpace(Kit<M>& kit) : kit_(kit) {}

  [[nodiscard]] Bytes used() const { return used_; }

  void allocate(Ref object) {
    Node& node = kit_.graph[object];
    const Bytes size = pages_of(node);
    node.move_to(Space::young_large, take(size));
    used_ += size;
    young_.push_back(object);
    kit_.meter.count(Work::large_block, 1);
    kit_.meter.store(Activity::mutator, node.address(), node.size());
  }

  // Returns whether a traced object is one of these.
  bool keep(Ref object) {
    Node& node = kit_.graph[object];
    if (node.space == Space::young_large) {
      node.space = Space::large;
      kit_.statistics.promoted += to_words(node.size());
    }
    return node.space == Space::large;
  }

  void sweep_young() {
    sweep(young_);
    old_.insert(old_.end(), young_.begin(), young_.end());
    young_.clear();
  }

  void sweep_all() {
    sweep(old_);
    sweep_young();
  }

 private:
  static Bytes pages_of(const Node& node) {
    return (node.size() + page_size - Bytes{1}) / page_size.count * page_size.count;
  }

  // Addresses matter only to the cache model, so runs are not split or merged, and may wrap.
  Address take(Bytes size) {
    if (const auto run = spare_.find(size); run != spare_.end())
      return spare_.extract(run).mapped();
    kit_.meter.count(Work::first_touch, size.count / page_size.count);
    if (top_ + size > regions::size) top_ = Bytes{};
    return regions::large_start + std::exchange(top_, top_ + size);
  }

  void sweep(std::vector<Ref>& objects) {
    kit_.meter.count(Work::swept_large_block, objects.size());
    for (const Ref object : objects) {
      if (kit_.tracer.is_marked(object)) continue;
      const Node& node = kit_.graph[object];
      used_ -= pages_of(node);
      spare_.emplace(pages_of(node), node.address());
    }
    kit_.sweep(objects);
  }

  Kit<M>& kit_;
  std::vector<Ref> young_;
  std::vector<Ref> old_;
  std::multimap<Bytes, Address> spare_;
  Bytes used_;
  Bytes top_;
};

}  // namespace gcsim

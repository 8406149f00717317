// What lies in G1's old and humongous regions.
#pragma once

#include <map>

#include "heap/graph/plan.hpp"
#include "runtimes/hotspot/g1/g1_regions.hpp"

namespace gcsim::hotspot {

template <Meter M>
class G1Old {
 public:
  using Index = G1Regions::Index;

  // The class archive takes so many regions for good.
  G1Old(Kit<M>& kit, G1Regions& regions, std::size_t archive)
      : kit_(kit), regions_(regions), archive_(std::min(archive, regions.most() / 2)) {
    for (std::size_t i = 0; i < archive_; ++i) regions.take(G1Regions::End::top);
  }

  [[nodiscard]] Bytes size() const {
    return regions_.size() * (old_.size() + humongous_regions_ + archive_);
  }
  [[nodiscard]] Bytes humongous() const { return regions_.size() * humongous_regions_; }
  [[nodiscard]] Bytes used() const { return used_; }
  [[nodiscard]] Bytes live(Index region) const { return old_.at(region).live; }

  // Returns whether there was room.
  bool add(Ref object) {
    Node& node = kit_.graph[object];
    if (open_ == nullptr || open_->top + node.size() > regions_.size()) {
      if (regions_.available() == 0) return false;
      open_index_ = regions_.take(G1Regions::End::bottom);
      open_ = &old_[open_index_];
    }
    node.move_to(Space::mature, address_of(open_index_) + open_->top);
    put(*open_, object);
    regions_.touch(open_index_, open_->top);
    return true;
  }

  // Young regions whose objects found no place become old as they are.
  void adopt(std::span<const Index> young, std::span<const Ref> stranded) {
    for (std::size_t i = 0; i < stranded.size(); ++i)
      put(old_[young[i * young.size() / stranded.size()]], stranded[i]);
    for (const Index region : young) {
      Region& it = old_[region];
      used_ += regions_.size() - std::min(it.top, regions_.size());
      it.top = std::max(it.top, regions_.size());
    }
  }

  // Any young pause frees an array without references, so that counts as young for the tracer.
  void add_humongous(Ref object) {
    Node& node = kit_.graph[object];
    Humongous& it = humongous_.emplace_back(object);
    for (Bytes left = node.size(); left > Bytes{} && regions_.available() > 0;) {
      const Bytes part = std::min(left, regions_.size());
      regions_.touch(it.regions.emplace_back(regions_.take(G1Regions::End::bottom)), part);
      left -= part;
    }
    node.move_to(node.slots == 0 ? Space::young_large : Space::large,
                 address_of(it.regions.empty() ? 0 : it.regions.front()));
    humongous_regions_ += it.regions.size();
    used_ += regions_.size() * it.regions.size();
  }

  // After a trace of the young generation, or of everything.
  void free_dead_humongous(bool young_only) {
    for (Humongous& it : humongous_) {
      const bool traced =
          it.object != null_ref && (!young_only || kit_.graph[it.object].is_young());
      if (!traced || kit_.tracer.is_marked(it.object)) continue;
      kit_.graph.free(std::exchange(it.object, null_ref));
      if (young_only) release(it);
    }
    std::erase_if(humongous_,
                  [](const Humongous& it) { return it.object == null_ref && it.regions.empty(); });
  }

  // After a trace of everything. The dead keep their room until `release_empty`.
  Bytes count_live() {
    free_dead_humongous(false);
    Bytes total;
    for (auto& [index, region] : old_) {
      kit_.sweep(region.objects);
      region.live = {};
      for (const Ref object : region.objects) region.live += kit_.graph[object].size();
      total += region.live;
    }
    for (const Humongous& it : humongous_)
      total += regions_.size() * it.regions.size() * (it.object != null_ref);
    return total;
  }

  void release_empty() {
    for (Humongous& it : humongous_) {
      if (it.object == null_ref) release(it);
    }
    for (const Index region : with_less_than(Bytes{1})) take_out(region);
  }

  // The emptiest first. The one that is being filled is left out.
  [[nodiscard]] std::vector<Index> with_less_than(Bytes most_live) const {
    std::vector<Index> found;
    for (const auto& [index, region] : old_) {
      if (region.live < most_live && &region != open_) found.push_back(index);
    }
    std::ranges::stable_sort(found, {}, [&](Index it) { return live(it); });
    return found;
  }

  // Whether what is live in the region could be copied.
  [[nodiscard]] bool has_room_for(Index region) const {
    return regions_.available() > 0 ||
           (open_ != nullptr && open_->top + live(region) <= regions_.size());
  }

  // Frees the region, and returns its objects, which the caller must place.
  std::vector<Ref> take_out(Index index) {
    regions_.release(index);
    return empty(index);
  }

  // The same, but the caller must free it too.
  std::vector<Ref> empty(Index index) {
    if (index == open_index_) open_ = nullptr;
    Region region = std::move(old_.extract(index).mapped());
    used_ -= region.top;
    return std::move(region.objects);
  }

  // The same for all, from the bottom.
  std::vector<Ref> take_all() {
    std::vector<Ref> all;
    while (!old_.empty()) std::ranges::copy(take_out(old_.begin()->first), std::back_inserter(all));
    return all;
  }

  [[nodiscard]] std::vector<Ref> humongous_objects() const {
    std::vector<Ref> all;
    for (const Humongous& it : humongous_) {
      if (it.object != null_ref) all.push_back(it.object);
    }
    return all;
  }

 private:
  struct Region {
    Bytes top;
    Bytes live;  // at the last marking, and all that came since
    std::vector<Ref> objects;
  };
  struct Humongous {
    explicit Humongous(Ref held) : object(held) {}
    Ref object;  // null once it is known to be dead
    std::vector<Index> regions;
  };

  [[nodiscard]] Address address_of(Index region) const {
    return Address{regions_.size().count * region};
  }

  void put(Region& region, Ref object) {
    const Bytes size = kit_.graph[object].size();
    region.objects.push_back(object);
    region.top += size;
    region.live += size;
    used_ += size;
  }

  void release(Humongous& it) {
    for (const Index region : it.regions) regions_.release(region);
    humongous_regions_ -= it.regions.size();
    used_ -= regions_.size() * it.regions.size();
    it.regions.clear();
  }

  Kit<M>& kit_;
  G1Regions& regions_;
  std::size_t archive_;
  std::map<Index, Region> old_;
  Region* open_ = nullptr;
  Index open_index_ = 0;
  std::vector<Humongous> humongous_;
  std::size_t humongous_regions_ = 0;
  Bytes used_;
};

}  // namespace gcsim::hotspot

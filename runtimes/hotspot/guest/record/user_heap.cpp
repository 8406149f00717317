#include "runtimes/hotspot/guest/record/user_heap.hpp"

#include <algorithm>

#include "runtimes/hotspot/guest/vm/settings.hpp"

namespace gcsim::record::hotspot {
namespace {

constexpr Bytes space_grain{64 << 10};

Bytes as_space(Bytes size) {
  return std::max(space_grain, size / space_grain.count * space_grain.count);
}

}  // namespace

UserHeap::UserHeap(const Flags& flags, bool reserves_survivor)
    : most_(heap_size(flags, "MaxHeapSize")),
      initial_(heap_size(flags, "InitialHeapSize")),
      fixed_young_(fixed_young_size(flags)),
      new_ratio_(flags.get("NewRatio")),
      survivor_ratio_(flags.get("SurvivorRatio")),
      least_free_percent_(std::min<std::uint64_t>(flags.get("MinHeapFreeRatio"), 99)),
      reserves_survivor_(reserves_survivor),
      old_size_(initial_ - young_of(initial_)) {}

Bytes UserHeap::young_of(Bytes heap) const {
  return as_space(fixed_young_ > Bytes{} ? std::min(fixed_young_, heap - space_grain)
                                         : heap / (new_ratio_ + 1));
}

Bytes UserHeap::survivor_of(Bytes young) const { return as_space(young / (survivor_ratio_ + 2)); }

Bytes UserHeap::young() const {
  return std::max(
      {young_of(initial_), space_grain * 3,
       std::min(as_space(old_size_ / std::max<std::uint64_t>(new_ratio_, 1)), young_of(most_))});
}

void UserHeap::epoch_ended(Bytes allocated, Bytes surviving) {
  const Bytes size = eden(allocated).committed;
  if (allocated < emptied_at_ + size) return;
  const std::uint64_t times = (allocated - emptied_at_).count / size.count;
  young_collections_ += times;
  emptied_at_ += size * times;
  old_used_ = surviving;
}

void UserHeap::collected_fully(Bytes allocated, Bytes live, bool by_request) {
  full_collections_ += by_request || live > old_size_;
  if (by_request) emptied_at_ = allocated;
  if (by_request || live > old_size_)
    old_size_ = std::min(std::max(old_size_, live * 100 / (100 - least_free_percent_)), old().most);
  old_used_ = live_ = live;
}

MemoryUsage UserHeap::eden(Bytes allocated) const {
  const auto of = [&](Bytes young) {
    return young - std::min(young - space_grain, survivor_of(young) * 2);
  };
  const Bytes size = of(young());
  return {of(young_of(initial_)), std::min(allocated - std::min(allocated, emptied_at_), size),
          size, std::max(size, of(young_of(most_)))};
}

MemoryUsage UserHeap::survivor() const {
  const Bytes size = survivor_of(young());
  return {survivor_of(young_of(initial_)), {}, size, std::max(size, survivor_of(young_of(most_)))};
}

MemoryUsage UserHeap::old() const {
  return {initial_ - young_of(initial_), std::min(old_used_, old_size_), old_size_,
          std::max(old_size_, most_ - young_of(most_))};
}

MemoryUsage UserHeap::whole(Bytes allocated) const {
  const Bytes most = most_ - survivor().most * reserves_survivor_;
  const Bytes committed =
      std::min(old_size_ + young() - survivor().committed * reserves_survivor_, most);
  return {initial_, std::min(old().used + eden(allocated).used, committed), committed, most};
}

}  // namespace gcsim::record::hotspot

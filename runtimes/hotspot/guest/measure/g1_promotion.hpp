// What a young pause of G1 promotes: the growth of its old regions. Humongous objects are left out,
// since a pause may free some.
#pragma once

#include <string>

#include <algorithm>
#include <vector>

#include "runtimes/hotspot/guest/vm/heap_layout.hpp"
#include "traces/units.hpp"

namespace gcsim::record::hotspot {

class G1Promotion {
 public:
  explicit G1Promotion(const HeapLayout& layout) : layout_(layout) {}

  void pause_begins() { before_ = old_use(); }

  // A mixed pause also copies old objects, which cannot be told from promoted ones. It is taken to
  // promote at the rate of the last pause that was not mixed.
  Bytes young_pause_ended(Bytes allocated) {
    const std::vector<Bytes> after = old_use();
    Bytes growth;
    bool mixed = false;
    for (std::size_t i = 0; i < after.size(); ++i) {
      growth += after[i] - std::min(after[i], before_[i]);
      mixed |= after[i] < before_[i];
    }
    const double eden = std::max((allocated - std::min(allocated, allocated_)).real(), 1.0);
    allocated_ = allocated;
    if (!mixed) rate_ = growth.real() / eden;
    return mixed ? std::min(growth, Bytes{static_cast<std::uint64_t>(rate_ * eden)}) : growth;
  }

 private:
  [[nodiscard]] std::string name(const char* type) const {
    return layout_.since(25, "G1", "") + std::string(type);
  }

  // Of each region, and zero unless it is old.
  [[nodiscard]] std::vector<Bytes> old_use() const {
    std::vector<Bytes> used(load<std::size_t>(table_ + length_));
    for (std::size_t i = 0; i < used.size(); ++i) {
      const Pointer region = load(load(table_ + base_) + i * sizeof(Pointer));
      if (region != 0 && (load<int>(region + tag_) & old_mask_) != 0)
        used[i] = Bytes{load(region + top_) - load(region + bottom_)};
    }
    return used;
  }

  const HeapLayout& layout_;
  const VmStructs& vm_ = layout_.vm;
  Pointer table_ = load(layout_.heap) + vm_.offset("G1CollectedHeap", "_hrm") +
                   vm_.offset(name("HeapRegionManager"), "_regions");
  std::size_t base_ = vm_.offset("G1HeapRegionTable", "_base");
  std::size_t length_ = vm_.offset("G1HeapRegionTable", "_length");
  std::size_t tag_ =
      vm_.offset(name("HeapRegion"), "_type") + vm_.offset(name("HeapRegionType"), "_tag");
  std::size_t top_ = vm_.offset(name("HeapRegion"), "_top");
  std::size_t bottom_ = vm_.offset(name("HeapRegion"), "_bottom");
  int old_mask_ = vm_.constant(name("HeapRegionType::OldMask"));

  std::vector<Bytes> before_;
  Bytes allocated_;
  double rate_ = 0;
};

}  // namespace gcsim::record::hotspot

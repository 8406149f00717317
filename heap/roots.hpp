// The program's roots, as the trace keeps them up to date.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "heap/names.hpp"

namespace gcsim {

class Roots {
 public:
  // `names` turns ids into references.
  void update(const Epoch& epoch, auto& names) {
    stack_depth_ = epoch.totals.stack_depth;
    for (std::size_t i = 0; i < root_areas; ++i)
      areas_[i].slots.resize(epoch.totals.root_counts[i]);
    for (const RootChange& change : epoch.root_changes) {
      Area& area = areas_[ordinal(change.area)];
      area.slots[change.index] = names.use(change.value);
      area.note_change(change.index);
    }
  }

  [[nodiscard]] std::span<Ref> operator[](RootArea area) { return areas_[ordinal(area)].slots; }
  [[nodiscard]] Bytes stack_depth() const { return stack_depth_; }

  // The part of an area that changed since the last call. No other can point to a young object.
  std::span<Ref> take_changed(RootArea which) {
    Area& area = areas_[ordinal(which)];
    const std::size_t to = std::min(std::exchange(area.changed_to, 0), area.slots.size());
    const std::size_t from = std::min(std::exchange(area.changed_from, max_roots), to);
    return std::span(area.slots).subspan(from, to - from);
  }

  // Tells take_changed that this slot of the area still points to a young object.
  void keep_changed(RootArea which, const Ref& slot) {
    Area& area = areas_[ordinal(which)];
    area.note_change(&slot - area.slots.data());
  }

  template <class Visit>
  void for_each(Visit visit) {
    for (Area& area : areas_) std::ranges::for_each(area.slots, visit);
  }

  // Reports a pass over the stack and over the roots that C code and plug-ins hold.
  template <Meter M>
  void meter_dynamic_scan(M& meter, Work root, Activity activity) {
    meter.count(Work::stack_word, to_words(stack_depth_).count);
    Address at = layout::roots;
    for (const RootArea area : {RootArea::plugins, RootArea::native, RootArea::stack}) {
      const Words slots{(*this)[area].size()};
      const Bytes size = area == RootArea::stack ? stack_depth_ : to_bytes(slots);
      meter.count(root, slots.count);
      meter.load(activity, at, std::min(size, Bytes{1 << 30}));
      at = at + std::min(size, Bytes{1 << 30});
    }
  }

 private:
  struct Area {
    std::vector<Ref> slots;
    std::size_t changed_from = max_roots;
    std::size_t changed_to = 0;

    void note_change(std::size_t index) {
      changed_from = std::min(changed_from, index);
      changed_to = std::max(changed_to, index + 1);
    }
  };

  std::array<Area, root_areas> areas_;
  Bytes stack_depth_;
};

}  // namespace gcsim

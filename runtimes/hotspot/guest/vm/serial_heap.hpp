// A view of the Serial collector's generations.
#pragma once

#include "runtimes/hotspot/guest/vm/heap_layout.hpp"
#include "runtimes/hotspot/guest/vm/perf_counters.hpp"
#include "traces/units.hpp"

namespace gcsim::record::hotspot {

inline constexpr std::size_t card_size = 512;
inline constexpr std::uint8_t clean_card = 0xff;

class SerialHeap {
 public:
  explicit SerialHeap(const HeapLayout& layout) : layout_(layout) {}

  [[nodiscard]] Pointer old_bottom() const { return load(space_ + layout_.space_bottom); }
  [[nodiscard]] Pointer old_top() const { return load(space_ + layout_.space_top); }
  [[nodiscard]] Bytes old_used() const { return Bytes{old_top() - old_bottom()}; }
  [[nodiscard]] Bytes old_size() const {
    return Bytes{load(space_ + layout_.space_end) - old_bottom()};
  }
  [[nodiscard]] Pointer young_generation() const { return young_; }
  [[nodiscard]] Pointer young_bottom() const { return load(young_ + layout_.generation_region); }
  [[nodiscard]] Pointer eden() const { return load(young_ + layout_.eden_space); }
  [[nodiscard]] Bytes used_in(Pointer space) const {
    return Bytes{load(space + layout_.space_top) - load(space + layout_.space_bottom)};
  }
  // The old generation's, from its bottom.
  [[nodiscard]] const std::uint8_t* cards() const {
    return load<const std::uint8_t*>(load(old_ + layout_.card_table) + layout_.card_base) +
           old_bottom() / card_size;
  }

  [[nodiscard]] int full_collections() const {
    return static_cast<int>(full_collections_.number());
  }
  // Changes with each young collection that was carried out, and not with one that was declined.
  [[nodiscard]] Pointer from_space() const { return load(young_ + layout_.from_space); }

  // Generation::_prev_used_region is not described to debuggers. It lies three words before
  // _reserved. Zero if what is there does not start at the generation's bottom. JDK 25 has no need
  // of it, as it reports a young and a full collection apart.
  [[nodiscard]] Bytes old_used_before_full_collection() const {
    const Pointer region = old_ + layout_.generation_region - 3 * sizeof(Pointer);
    return load(region) == old_bottom() ? to_bytes(Words{load(region + sizeof(Pointer))}) : Bytes{};
  }

 private:
  const HeapLayout& layout_;
  PerfCounter full_collections_{layout_, "sun.gc.collector.1.invocations"};
  Pointer young_ = load(load(layout_.heap) + layout_.young_generation);
  Pointer old_ = load(load(layout_.heap) + layout_.old_generation);
  Pointer space_ = load(old_ + layout_.old_space);
};

}  // namespace gcsim::record::hotspot

#include "runtimes/hotspot/parallel/young_layout.hpp"

#include <algorithm>

namespace gcsim::hotspot {

YoungLayout::YoungLayout(const GenerationSizes& sizes, std::uint64_t survivor_ratio)
    : min_(sizes.min_young), max_(sizes.max_young), size_(sizes.initial_young) {
  const Bytes survivor =
      std::max(round_down(size_ / survivor_ratio, parallel_grain), parallel_grain);
  eden_ = size_ - survivor * 2;
  to_ = {eden_, survivor};
  from_ = {to_.end(), survivor};
}

Bytes YoungLayout::resident() const { return parallel_grain * std::ranges::count(touched_, true); }

void YoungLayout::touch(Extent extent) {
  const std::size_t end = round_up(extent.end(), parallel_grain).count / parallel_grain.count;
  touched_.resize(std::max(touched_.size(), end));
  for (std::size_t i = extent.start.count / parallel_grain.count; i < end; ++i) touched_[i] = true;
}

void YoungLayout::flip(Bytes survivors) {
  std::swap(from_, to_);
  from_used_ = survivors;
  touch({from_.start, survivors});
}

// It shrinks from the top, as far as that is empty.
void YoungLayout::commit(Bytes wanted) {
  const bool from_is_last = from_.start > to_.start;
  Extent& last = from_is_last ? from_ : to_;
  const Bytes in_use =
      std::max(round_up(from_used_ * from_is_last, parallel_grain), parallel_grain);
  size_ = std::max(std::clamp(wanted, min_, max_), std::min(size_, last.start + in_use));
  last.size = std::min(last.size, size_ - last.start);
  touched_.resize(std::min(touched_.size(), size_.count / parallel_grain.count));
}

void YoungLayout::resize(Bytes eden, Bytes survivor) {
  commit(eden + survivor * 2);
  if (eden == eden_ && survivor == from_.size && survivor == to_.size) return;
  const auto below = [&](Bytes end) { return end - std::min(end, survivor); };
  if (eden + survivor * 2 <= min_) eden = max_;
  if (from_.start < to_.start) {
    if (below(size_) < from_.end())
      from_.size = std::max(round_up(from_used_, parallel_grain), parallel_grain);
    const Bytes start = std::max(from_.end(), below(size_));
    to_ = {start, size_ - start};
    eden_ = std::min(eden, from_.start);
  } else {
    const Bytes end = std::max(std::min(below(size_), from_.start), parallel_grain * 2);
    const Bytes start = std::max(below(end), parallel_grain);
    to_ = {start, end - start};
    eden_ = std::min(eden, start);
  }
}

}  // namespace gcsim::hotspot

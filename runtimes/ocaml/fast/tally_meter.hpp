// The meter of a run over a summary.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>

#include "heap/meter.hpp"
#include "sim/pauses.hpp"
#include "sim/scale.hpp"

namespace gcsim {

// Counts by kind of collection, and prices only what it takes to find the long pauses.
class TallyMeter : public IgnoresMemory {
 public:
  TallyMeter(const WorkPrices& seconds, const Scale& scale) : seconds_(seconds), scale_(scale) {}

  void count(Work work, std::uint64_t times) {
    counts_[open_][ordinal(work)] += times;
    collection_ += seconds_[ordinal(work)] * static_cast<double>(times);
  }

  void begin(Collection collection, Words now) {
    open_ = ordinal(collection);
    collection_ = 0;
    if (std::exchange(now_, now) != now) pauses_.push_back(0);
  }

  void start_afresh() {
    counts_ = {};
    pauses_ = {0};
  }

  void end(HeapUse use) {
    pauses_.back() += collection_ * use.stopped_share *
                      scale_.of(static_cast<Collection>(std::exchange(open_, mutator)));
  }

  [[nodiscard]] const WorkCounts& of_collections(std::size_t kind) const { return counts_[kind]; }
  [[nodiscard]] const WorkCounts& of_mutator() const { return counts_[mutator]; }
  // By nearest rank.
  double pause_at(double fraction) {
    const auto rank = std::ceil(fraction * static_cast<double>(pauses_.size() - 1));
    const auto it = pauses_.begin() + static_cast<std::ptrdiff_t>(rank);
    std::ranges::nth_element(pauses_, it);
    return *it;
  }
  [[nodiscard]] double delay(double running_seconds) const {
    const auto each_pause = [&](auto visit) {
      for (const double it : pauses_) visit(it, 1);
    };
    return delay_of(each_pause, std::reduce(pauses_.begin(), pauses_.end(), running_seconds));
  }

 private:
  static constexpr std::size_t mutator = collection_kinds;

  const WorkPrices& seconds_;
  const Scale& scale_;
  std::array<WorkCounts, collection_kinds + 1> counts_{};
  std::size_t open_ = mutator;
  Words now_;
  double collection_ = 0;
  std::vector<double> pauses_{0};
};

}  // namespace gcsim

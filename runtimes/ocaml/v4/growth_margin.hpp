// How near OCaml 4's heap came to one growth step more, or less. A real run differs from its model
// in small ways, and can then fall on the other side.
#pragma once

#include "heap/statistics.hpp"
#include "runtimes/ocaml/v4/settings.hpp"

namespace gcsim {

class GrowthMargin {
 public:
  // After each minor collection.
  void note(Words size, Words free) {
    if (size > peak_) {
      before_peak_ = std::exchange(peak_, size);
      least_free_ = free;
    }
    if (size == peak_) least_free_ = std::min(least_free_, free);
  }

  // A larger heap makes the collector lazier, so the program goes on to use much of the step.
  void report(const Ocaml4Settings& settings, Statistics& statistics) const {
    const Words near = peak_ / 25;
    const auto resident = [&](Words step) {
      return std::min(to_bytes(step) * 2 / 3, statistics.peak_resident / 4);
    };
    if (least_free_ < near) statistics.step_more = resident(settings.growth(Words{2}, peak_));
    if (peak_ - least_free_ < before_peak_ + near)
      statistics.step_less = resident(peak_ - before_peak_);
  }

 private:
  Words peak_;
  Words before_peak_;
  Words least_free_;  // at the peak size
};

}  // namespace gcsim

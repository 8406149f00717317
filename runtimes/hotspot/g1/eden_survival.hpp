// How much of each region of eden survives a pause. An epoch is longer than a small region, and its
// survivors' places in it are not known, so each region takes the rates of the epochs that it
// holds.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "heap/ref.hpp"
#include "traces/units.hpp"

namespace gcsim::hotspot {

class EdenSurvival {
 public:
  // Before each object is placed, when eden has so many objects and bytes.
  void note_object(Bytes clock, std::size_t objects, Bytes used) {
    if (clock == last_clock_) return;
    stretches_.push_back({objects, used, clock - last_clock_});
    last_clock_ = clock;
  }

  // In bytes, the oldest region first. It starts afresh.
  template <class SurvivingSize>
  std::vector<Bytes> take(std::span<const Ref> objects, std::size_t regions, Bytes region_size,
                          SurvivingSize surviving_size) {
    std::vector<Bytes> survived(regions);
    Bytes start;
    for (std::size_t i = 0; i < stretches_.size() && regions > 0; ++i) {
      const auto [first, end, allocated] = stretches_[i];
      const std::size_t last = i + 1 < stretches_.size() ? stretches_[i + 1].first : objects.size();
      Bytes kept;
      for (const Ref object : objects.subspan(first, last - first)) kept += surviving_size(object);
      const double rate = std::min(kept.real() / allocated.real(), 1.0);
      while (start < end) {
        const std::size_t region = start.count / region_size.count;
        const Bytes part = std::min(end, region_size * (region + 1)) - start;
        survived[std::min(region, regions - 1)] +=
            Bytes{static_cast<std::uint64_t>(rate * part.real())};
        start += part;
      }
    }
    stretches_.clear();
    return survived;
  }

  void clear() { stretches_.clear(); }

 private:
  struct Stretch {
    std::size_t first;  // of its objects
    Bytes end;
    Bytes allocated;  // more than it has of eden, if a pause fell within it
  };

  std::vector<Stretch> stretches_;
  Bytes last_clock_;
};

}  // namespace gcsim::hotspot

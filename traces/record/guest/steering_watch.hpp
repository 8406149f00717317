// Notices a program whose work depends on its collector.
#pragma once

#include <algorithm>
#include <optional>

#include "traces/metadata.hpp"

namespace gcsim::record {

// Time is the program's allocation so far.
class SteeringWatch {
 public:
  explicit SteeringWatch(Steering& verdict) : verdict_(verdict) {}

  void read_heap_size(Bytes now) {
    readings_ += !last_reading_ || now > *last_reading_ + at_once;
    last_reading_ = now;
    if (readings_ > few_readings) verdict_ = std::max(verdict_, Steering::watches);
  }

  // An explicit collection, or a change of settings.
  void gave_order(Bytes now) {
    if (last_reading_ && now <= *last_reading_ + at_once) verdict_ = Steering::acts;
  }

  void reuses_weak_data() { verdict_ = Steering::acts; }

 private:
  static constexpr Bytes at_once{8 << 10};
  // A report at the start and the end is no sign of anything.
  static constexpr std::uint64_t few_readings = 4;

  Steering& verdict_;
  std::optional<Bytes> last_reading_;
  std::uint64_t readings_ = 0;
};

}  // namespace gcsim::record

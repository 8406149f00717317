// A collector counts no time. But some size themselves by how long their pauses take, and those
// ask a clock that the simulation supplies.
#pragma once

#include "traces/units.hpp"

namespace gcsim {

// As it is, the program allocates a gigabyte a second and a collection takes 10 ms.
class Clock {
 public:
  virtual ~Clock() = default;

  // By the wall clock, without pauses, until it has allocated so much.
  [[nodiscard]] virtual double program_seconds(Bytes allocated) const {
    return allocated.real() * 1e-9;
  }
  // Of CPU time, in the collection that ended last.
  [[nodiscard]] virtual double collection_seconds() const { return 0.01; }
  // The part of that which went on copying objects.
  [[nodiscard]] virtual double copying_share() const { return 1; }
};

}  // namespace gcsim

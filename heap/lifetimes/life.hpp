// The life of one object, whatever the collector.
#pragma once

#include <cstdint>
#include <limits>

#include "heap/cells/generations.hpp"

namespace gcsim {

// Times are boundaries: boundary n follows the nth epoch, counting from one.
struct Life {
  static constexpr std::uint32_t forever = std::numeric_limits<std::uint32_t>::max();

  std::uint32_t birth;  // the first boundary at which it exists
  std::uint32_t death;  // the first at which it is unreachable
  // The earliest birth among itself and the dead objects that reach it, or zero if one of them
  // was never young. If that one was promoted, it drags this one along however dead they are.
  std::uint32_t anchor;
  std::uint32_t words;
  std::uint32_t slots;     // strong ones
  std::uint32_t pointers;  // among those, at its death
  bool young;
  bool ephemeron;
};

// How a runtime's heap takes the objects of a trace.
struct LifeRules {
  // With the trace's own sizes and placements. Otherwise as a heap of cells has them.
  bool as_recorded = false;
  YoungWeakness weakness = YoungWeakness::cleared;
};

}  // namespace gcsim

// How many replays a sweep runs at once.
#pragma once

#include <cstddef>

#include "heap/statistics.hpp"

namespace gcsim {

struct ReplaysAtOnce {
  // For the handful that every sweep needs. They stay within about the program's own memory.
  std::size_t few;
  // For a whole grid. They stay within half of the machine's.
  std::size_t many;
};

// From a replay of the program at its own settings. Each is at least one.
ReplaysAtOnce replays_at_once(const Statistics& current, Bytes machine);

// Or the limit of this process's container.
Bytes machine_memory();

}  // namespace gcsim

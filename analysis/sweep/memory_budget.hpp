// How many replays a sweep runs at once.
#pragma once

#include <cstddef>

#include "heap/statistics.hpp"
#include "traces/binary/reader.hpp"
#include "traces/record/shared/machine_limits.hpp"

namespace gcsim {

struct ReplaysAtOnce {
  // For the handful that every sweep needs. They stay within about the program's own memory.
  std::size_t few;
  // For a whole grid. They stay within half of the machine's.
  std::size_t many;
};

// From a replay of the program at its own settings. Each is at least one.
ReplaysAtOnce replays_at_once(const Statistics& current, Bytes machine);

// The same `few` before any replay, from the recorded run's heap. One if the trace does not tell.
std::size_t few_by_recording(const TraceFile& trace);

}  // namespace gcsim

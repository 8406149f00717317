// Copies one process's records from its channel into a trace.
#pragma once

#include "traces/binary/writer.hpp"
#include "traces/record/companion.hpp"
#include "traces/record/fork_points.hpp"
#include "traces/record/launch.hpp"

namespace gcsim::record {

// What the copying of all a command's processes shares.
struct Copying {
  Launch& launch;
  GuestLibraries guests;
  CompanionMaker make_companion;
  Arguments arguments;
  ForkPoints forks{};
};

// It lacks only what the command's other processes did.
struct UnfinishedTrace {
  const Channel* channel;
  TraceHeader header;
  std::unique_ptr<TraceWriter> writer;
  TraceEnding ending;
  Nanoseconds ended;
  // Of a fork: what its parent had allocated young by its start, and by its end.
  Bytes parent_at_start{}, parent_at_end{};
};

// Waits until that is known. Most forks only execute another program.
bool does_any_work(Launch& launch, Channel& fork);

// A fork must come with its point. Without a path, the trace has no name.
UnfinishedTrace copy_trace(Copying& copying, Channel& channel,
                           const std::optional<ForkPoint>& point,
                           const std::optional<std::filesystem::path>& path);

}  // namespace gcsim::record

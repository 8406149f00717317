#include "analysis/advice/container.hpp"

namespace gcsim {

ContainerSize::ContainerSize(const Goal& goal, const Result& predicted, Figure live)
    : limit(goal.container_limit(predicted)),
      native(predicted.memory.peak_off_heap_bytes.value_or(0)),
      other_processes(predicted.memory.extra_bytes.value_or(0)),
      margin(limit.real() - goal.bytes_of(predicted)) {
  const auto& memory = predicted.memory;
  const double needed = goal.bytes_of(predicted) - other_processes;
  rest = std::min(beside_heap(predicted), needed - native);
  heap = needed - native - rest;
  // Lifetimes count each copy of a string, and a limit for this input leaves no room for more.
  if (live > 0.0 && memory.live_room_bytes > live && !memory.deduplicated_bytes && !goal.same_input)
    live_growth = *memory.live_room_bytes / *live - 1;
}

}  // namespace gcsim

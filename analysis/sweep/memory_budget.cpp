#include "analysis/sweep/memory_budget.hpp"

#include <algorithm>

namespace gcsim {

// A replay takes about as much as the heap that it simulates, and a grid has settings that make
// that heap three times as large.
ReplaysAtOnce replays_at_once(const Statistics& current, Bytes machine) {
  const Bytes each = std::max(to_bytes(current.peak_heap), Bytes{1 << 20});
  const auto fit = [](Bytes room, Bytes size) {
    return std::max<std::size_t>(room.count / size.count, 1);
  };
  const std::size_t many = fit(machine / 2, each * 3);
  return {std::min(many, fit(current.peak_resident * 5 / 4 + Bytes{100 << 20}, each)), many};
}

std::size_t few_by_recording(const TraceFile& trace) {
  const auto& recorder = trace.summary().ending.recorder;
  const auto pages = recorder.find("pages");
  if (pages == recorder.end()) return 1;
  Statistics recorded;
  recorded.peak_resident =
      page_size * static_cast<std::uint64_t>(std::clamp(pages->second, 0.0, 1e9));
  recorded.peak_heap = to_words(recorded.peak_resident);
  return replays_at_once(recorded, machine_memory()).few;
}

}  // namespace gcsim

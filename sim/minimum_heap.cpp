#include "sim/minimum_heap.hpp"

#include "traces/error.hpp"

namespace gcsim {

Bytes minimum_heap(const Trace& trace, Scenario scenario) {
  const SettingSpec& heap = find_setting(scenario.model->settings, "heap");
  std::uint64_t too_small = heap.min - 1;
  std::uint64_t enough = 64 << 20;
  const auto runs_in = [&](std::uint64_t size) {
    scenario.pinned[std::string(heap.name)] = size;
    return !replay(trace, scenario, {}).statistics.out_of_memory;
  };
  while (!runs_in(enough)) {
    if (enough == heap.max) {
      throw Error("{}: it runs out of memory in the largest heap of {}", trace.path().string(),
                  scenario.model->name);
    }
    too_small = std::exchange(enough, std::min(enough * 2, heap.max));
  }
  while (enough - too_small > std::max<std::uint64_t>(enough / 100, 1)) {
    const std::uint64_t middle = std::midpoint(too_small, enough);
    (runs_in(middle) ? enough : too_small) = middle;
  }
  return Bytes{enough};
}

}  // namespace gcsim

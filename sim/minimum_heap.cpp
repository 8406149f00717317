#include "sim/minimum_heap.hpp"

#include "heap/lifetimes/live_curve.hpp"
#include "heap/lifetimes/pass.hpp"
#include "traces/error.hpp"

namespace gcsim {
namespace {

struct FullnessWatch final : LifeObserver {
  void epoch(const Epoch& epoch) override {
    live.add_boundary();
    allocated.push_back(epoch.totals.young_bytes);
  }
  void event(const Event& /*event*/, Lifetimes& /*lifetimes*/) override {}
  void lives(std::span<const Life> lives) override {
    for (const Life& life : lives) live.add(life);
  }
  void finish(const Lifetimes& /*lifetimes*/) override {}

  LiveCurve live;
  std::vector<Bytes> allocated;  // by each epoch
};

// Takes out most of what dies within its epoch, except in those that are `spared`. The rest keeps
// up the collections in which Immix defragments.
class GarbageFilter final : public TraceSink {
 public:
  GarbageFilter(TraceSink& next, const std::vector<bool>& spared) : next_(next), spared_(spared) {}

  void epoch(const Epoch& epoch) override {
    if (spared_.at(number_++)) return next_.epoch(epoch);
    Bytes survivors;
    for (const Object& it : epoch.objects) survivors += it.size * it.born_young();
    lean_ = epoch;
    lean_.totals.young_bytes =
        survivors + to_bytes(to_words((epoch.totals.young_bytes - survivors) / 16));
    next_.epoch(lean_);
  }
  void event(const Event& event) override { next_.event(event); }

 private:
  TraceSink& next_;
  const std::vector<bool>& spared_;
  std::size_t number_ = 0;
  Epoch lean_;
};

}  // namespace

std::vector<bool> fullest_epochs(const TraceFile& trace) {
  FullnessWatch watch;
  find_lifetimes(trace, {.as_recorded = true}, {&watch});
  const std::vector<Bytes> live = watch.live.sizes();
  std::vector<std::size_t> order(watch.allocated.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return live[i]; });
  std::vector<bool> fullest(order.size());
  Bytes allocated;
  for (const std::size_t i : order) {
    fullest[i] = true;
    if ((allocated += watch.allocated[i]) > live[order.front()]) break;
  }
  return fullest;
}

Bytes minimum_heap(const Trace& trace, Scenario scenario, const std::vector<bool>& fullest) {
  const auto feed = [&](TraceSink& input, Collector& /*collector*/) {
    GarbageFilter filter(input, fullest);
    trace.read(filter);
  };
  const SettingSpec& heap = find_setting(scenario.model->settings, "heap");
  std::uint64_t too_small = heap.min - 1;
  std::uint64_t enough = 64 << 20;
  const auto runs_in = [&](std::uint64_t size) {
    scenario.pinned[std::string(heap.name)] = size;
    return !replay(trace, scenario, {}, {}, {}, feed).statistics.out_of_memory;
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

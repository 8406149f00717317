// Simulated accesses a second, in the default geometry. The last argument is the set sampling.
#include <benchmark/benchmark.h>

#include <cstdint>
#include <random>
#include <vector>

#include "sim/machine/memory_hierarchy.hpp"

namespace gcsim {
namespace {

constexpr Bytes heap{100 << 20};
constexpr std::size_t batch = 1 << 22;

// Replays the addresses over and over, with one store to three loads.
void replay(benchmark::State& state, const std::vector<std::uint32_t>& addresses) {
  MemoryHierarchy memory({}, state.range(0));
  Traffic traffic;
  while (state.KeepRunningBatch(batch)) {
    for (std::size_t i = 0; i < batch; i += 4) {
      memory.load(Address{addresses[i]}, traffic);
      memory.load(Address{addresses[i + 1]}, traffic);
      memory.load(Address{addresses[i + 2]}, traffic);
      memory.store(Address{addresses[i + 3]}, traffic);
    }
    benchmark::DoNotOptimize(traffic);
  }
  state.SetItemsProcessed(state.iterations());
}

void sequential_words(benchmark::State& state) {
  MemoryHierarchy memory({}, state.range(0));
  Traffic traffic;
  while (state.KeepRunningBatch(to_words(heap).count)) {
    for (Bytes offset; offset < heap; offset += word_size) memory.load(Address{} + offset, traffic);
    benchmark::DoNotOptimize(traffic);
  }
  state.SetItemsProcessed(state.iterations());
}

void random_words(benchmark::State& state) {
  std::mt19937_64 random(1);
  std::vector<std::uint32_t> addresses(batch);
  for (std::uint32_t& address : addresses) address = random() % heap.count;
  replay(state, addresses);
}

// Like marking: a few fields of a scattered object, between uses of a stack and a scan pointer.
void collector_mix(benchmark::State& state) {
  std::mt19937_64 random(1);
  std::vector<std::uint32_t> addresses;
  std::uint32_t scan = 0;
  while (addresses.size() < batch) {
    const std::uint32_t object = random() % heap.count;
    for (std::uint32_t field = 0, fields = 2 + random() % 4; field < fields; ++field) {
      addresses.push_back(object + field * word_size.count);
      addresses.push_back(heap.count + random() % 512);
      addresses.push_back(scan += word_size.count);
    }
  }
  replay(state, addresses);
}

// Counts lines. The first argument is the nursery's size in KiB.
void allocation_stream(benchmark::State& state) {
  constexpr Bytes epoch{32 << 10};
  const Bytes nursery = Bytes{1024} * state.range(0);
  const MemoryGeometry geometry;
  MemoryHierarchy memory(geometry, state.range(1));
  Traffic traffic;
  Bytes free = nursery;
  while (state.KeepRunningBatch(epoch.count / geometry.line.count)) {
    memory.store_downwards(Address{} + free, epoch, traffic);
    free = free > epoch ? free - epoch : nursery;
    benchmark::DoNotOptimize(traffic);
  }
  state.SetItemsProcessed(state.iterations());
}

BENCHMARK(sequential_words)->Arg(1)->Arg(8);
BENCHMARK(random_words)->Arg(1)->Arg(8);
BENCHMARK(collector_mix)->Arg(1)->Arg(8);
BENCHMARK(allocation_stream)->ArgsProduct({{256, 8 << 10, 256 << 10}, {1, 8}});

}  // namespace
}  // namespace gcsim

BENCHMARK_MAIN();

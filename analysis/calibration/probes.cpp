#include "analysis/calibration/probes.hpp"

#include <sys/mman.h>

#include <ctime>
#include <numeric>
#include <random>

#include "analysis/results/statistics.hpp"
#include "traces/error.hpp"

namespace gcsim {
namespace {

constexpr int rounds = 5;

template <class Action>
double median_seconds(Action action) {
  std::vector<double> times;
  for (int round = 0; round < rounds; ++round) {
    const std::clock_t start = std::clock();
    action();
    times.push_back(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return quantile(times, 0.5);
}

// Keeps the compiler from working out, or dropping, what is being timed.
template <class Value>
void opaque(Value& value) {
  asm volatile("" : "+r"(value));
}

// Each load depends on the last, and visits the lines in random order.
double load_seconds(Bytes size, Bytes line) {
  constexpr std::size_t loads = 250'000;
  const std::size_t stride = line.count / sizeof(std::size_t);
  std::vector<std::size_t> order(size.count / line.count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, std::mt19937_64(1));
  std::vector<std::size_t> next(order.size() * stride);
  for (std::size_t i = 0; i < order.size(); ++i)
    next[order[i] * stride] = order[(i + 1) % order.size()] * stride;
  std::size_t at = 0;
  return median_seconds([&] {
           for (std::size_t i = 0; i < loads; ++i) at = next[at];
           opaque(at);
         }) /
         loads;
}

Bytes within_last_level(const MemoryGeometry& geometry) {
  return std::min(geometry.caches[1].size * 3, geometry.caches[2].size / 2);
}

// Other machines on the host may hold the whole last level for a while, which only ever adds time.
double last_level_seconds(const MemoryGeometry& geometry) {
  double least = HUGE_VAL;
  for (int trial = 0; trial < 15; ++trial)
    least = std::min(least, load_seconds(within_last_level(geometry), geometry.line));
  return least;
}

Bytes beyond_caches(const MemoryGeometry& geometry) {
  return std::clamp(geometry.caches[2].size * 3, Bytes{64 << 20}, Bytes{512 << 20});
}

double fault_seconds() {
  constexpr std::size_t pages = 8192;
  std::vector<void*> regions;
  const double seconds = median_seconds([&] {
    void* region = mmap(nullptr, pages * page_size.count, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (region == MAP_FAILED) throw Error("out of memory for the page-fault probe");
    regions.push_back(region);
    for (std::size_t page = pages; page-- > 0;)
      static_cast<volatile char*>(region)[page * page_size.count] = 1;
  });
  for (void* region : regions) munmap(region, pages * page_size.count);
  return seconds / pages;
}

}  // namespace

// A chain of additions of registers runs at one a cycle.
double probe_hertz() {
  constexpr std::uint64_t steps = 10'000'000;
  constexpr int unrolled = 8;
  return steps * unrolled / median_seconds([] {
           std::uint64_t sum = 0;
           std::uint64_t one = 1;
           opaque(one);
           for (std::uint64_t i = 0; i < steps; ++i) {
#pragma GCC unroll 8
             for (int j = 0; j < unrolled; ++j) opaque(sum += one);
           }
         });
}

// The size at which half the loads go to memory, to within a step of a quarter.
Bytes probe_last_level_size(const MemoryGeometry& geometry) {
  const auto& [l1, l2, l3] = geometry.caches;
  const double halfway =
      (last_level_seconds(geometry) + load_seconds(beyond_caches(geometry), geometry.line)) / 2;
  const Bytes grain = geometry.line * l3.ways * MemoryHierarchy::max_sampling;
  Bytes fits = within_last_level(geometry);
  for (Bytes size = fits; size < l3.size && load_seconds(size, geometry.line) < halfway;) {
    fits = size;
    size += size / 4;
    if (size >= l3.size) return l3.size;
  }
  return grain * std::max<std::uint64_t>(1, fits.count / grain.count);
}

Latencies probe_latencies(const MemoryGeometry& geometry, double hertz) {
  const auto& [l1, l2, l3] = geometry.caches;
  const auto cycles = [&](double seconds) { return Cycles{seconds * hertz}; };
  return {cycles(load_seconds(std::min(l1.size * 4, l2.size / 2), geometry.line)),
          cycles(last_level_seconds(geometry)),
          cycles(load_seconds(beyond_caches(geometry), geometry.line)), cycles(fault_seconds())};
}

}  // namespace gcsim

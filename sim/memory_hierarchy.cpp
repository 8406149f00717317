#include "sim/memory_hierarchy.hpp"

#include <string>

#include "traces/error.hpp"

namespace gcsim {
namespace {

unsigned checked_sampling(const MemoryGeometry& geometry, unsigned sampling) {
  check(geometry);
  if (!std::has_single_bit(sampling) || sampling > MemoryHierarchy::max_sampling) {
    throw Error("cache sampling is {}; it must be a power of two up to {}", sampling,
                MemoryHierarchy::max_sampling);
  }
  return sampling;
}

Cache sampled(const std::string& name, std::uint64_t sets, unsigned ways, unsigned sampling) {
  if (sets < sampling) {
    throw Error("the {} has too few sets ({}) to sample one in {}", name, sets, sampling);
  }
  return {(sets + sampling / 2) / sampling, ways};
}

Cache sampled_level(const MemoryGeometry& geometry, std::size_t level, unsigned sampling) {
  const CacheGeometry& cache = geometry.caches[level];
  return sampled(fmt::format("L{} cache", level + 1), cache.sets(geometry.line), cache.ways,
                 sampling);
}

}  // namespace

Traffic& Traffic::operator+=(const Traffic& other) {
  accesses += other.accesses;
  for (std::size_t level = 0; level < misses.size(); ++level) {
    misses[level] += other.misses[level];
    prefetched[level] += other.prefetched[level];
  }
  tlb_misses += other.tlb_misses;
  writebacks += other.writebacks;
  return *this;
}

MemoryHierarchy::MemoryHierarchy(const MemoryGeometry& geometry, unsigned sampling)
    : weight_(checked_sampling(geometry, sampling)),
      line_size_(geometry.line),
      lines_(geometry.line, sampling),
      pages_(page_size, sampling),
      prefetch_(geometry.prefetch),
      caches_{sampled_level(geometry, 0, sampling), sampled_level(geometry, 1, sampling),
              sampled_level(geometry, 2, sampling)},
      tlb_(sampled("TLB", geometry.tlb_entries / geometry.tlb_ways, geometry.tlb_ways, sampling)),
      prefetcher_(sampling > 1) {}

template <std::size_t Level>
[[gnu::always_inline]] inline bool MemoryHierarchy::hits(Line line, bool write, Traffic& traffic) {
  const Cache::Outcome outcome = caches_[Level].access(line, write);
  if (outcome.evicted_dirty) {
    const bool absorbed = (Level < 1 && caches_[1].absorb(outcome.victim)) ||
                          (Level < 2 && caches_[2].absorb(outcome.victim));
    if (!absorbed) traffic.writebacks += weight_;
  }
  return outcome.hit;
}

[[gnu::always_inline]] inline void MemoryHierarchy::descend(Line line, bool write,
                                                            Traffic& traffic) {
  if (hits<0>(line, write, traffic)) return;
  auto& misses = prefetch_ && prefetcher_.covers(line) ? traffic.prefetched : traffic.misses;
  misses[0] += weight_;
  if (hits<1>(line, false, traffic)) return;
  misses[1] += weight_;
  if (hits<2>(line, false, traffic)) return;
  misses[2] += weight_;
}

void MemoryHierarchy::touch(Line line, bool write, Traffic& traffic) {
  descend(line, write, traffic);
}

void MemoryHierarchy::translate(Line page, Traffic& traffic) {
  traffic.tlb_misses += tlb_.access(page, false).hit ? 0 : weight_;
}

void MemoryHierarchy::store_downwards(Address high, Bytes size, Traffic& traffic) {
  if (size == Bytes{}) return;
  const std::uint64_t last = raw(high) - 1;
  const std::uint64_t low = raw(high) - size.count;
  const auto lowest = [low](const Sampler& sampler) {
    return sampler.number(low) + (sampler.takes(low) ? 0 : 1);
  };
  // The TLB and the caches do not affect each other, so each gets a loop of its own.
  for (Line page = pages_.number(last) + 1, end = lowest(pages_); page > end;) {
    translate(--page, traffic);
  }
  const Line top = lines_.number(last) + 1;
  const Line end = lowest(lines_);
  traffic.accesses += (top - end) * weight_;
  for (Line line = top; line > end;) descend(--line, true, traffic);
}

}  // namespace gcsim

#include "sim/machine/memory_hierarchy.hpp"

#include <algorithm>
#include <cstddef>
#include <span>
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

// What one level asks of the next.
struct Request {
  enum Kind : std::uint32_t { demand, prefetch, writeback };
  Line line;
  Kind kind;
};

constexpr Line batch_lines = 256;

// The requests that leave a level, in order. Each line of a batch makes at most one fetch, and one
// writeback at each level.
struct Requests {
  std::array<Request, 4 * batch_lines> items;
  std::size_t fetches = 0;
  std::size_t prefetches = 0;  // among the fetches
  std::size_t size = 0;
};

template <class Sets>
void serve(Sets sets, const Requests& in, Requests& out) {
  Request* next = out.items.data();
  std::size_t fetches = 0;
  std::size_t prefetches = 0;
  for (const Request request : std::span(in.items.data(), in.size)) {
    if (request.kind == Request::writeback) {
      if (!sets.absorb(request.line)) *next++ = request;
      continue;
    }
    const Cache::Outcome outcome = sets.access(request.line, false);
    if (outcome.hit) continue;
    if (outcome.needs_writeback()) *next++ = {outcome.victim(), Request::writeback};
    *next++ = request;
    ++fetches;
    prefetches += request.kind == Request::prefetch;
  }
  out.fetches = fetches;
  out.prefetches = prefetches;
  out.size = next - out.items.data();
}

}  // namespace

Traffic& Traffic::operator+=(const Traffic& other) {
  accesses += other.accesses;
  for (std::size_t level = 0; level < misses.size(); ++level) {
    misses[level] += other.misses[level];
    prefetched[level] += other.prefetched[level];
    chained[level] += other.chained[level];
  }
  tlb_misses += other.tlb_misses;
  writebacks += other.writebacks;
  return *this;
}

MemoryHierarchy::MemoryHierarchy(const MemoryGeometry& geometry, unsigned sampling)
    : weight_(checked_sampling(geometry, sampling)),
      offset_mask_(geometry.line.count - 1),
      lines_(geometry.line, sampling),
      pages_(page_size, sampling),
      prefetch_(geometry.prefetch),
      caches_{sampled_level(geometry, 0, sampling), sampled_level(geometry, 1, sampling),
              sampled_level(geometry, 2, sampling)},
      tlb_(sampled("TLB", geometry.tlb_entries / geometry.tlb_ways, geometry.tlb_ways, sampling)),
      prefetcher_(sampling > 1) {}

[[gnu::flatten]] void MemoryHierarchy::touch(Line line, bool write, Traffic& traffic) {
  const auto absorbs = [](Cache& cache, Line victim) {
    return cache.with_sets([=](auto sets) { return sets.absorb(victim); });
  };
  auto& [l1, l2, l3] = caches_;

  Cache::Outcome outcome = l1.with_sets([=](auto sets) { return sets.access(line, write); });
  if (outcome.hit) return;
  if (outcome.needs_writeback() && !absorbs(l2, outcome.victim())) {
    traffic.writebacks += weight_ * !absorbs(l3, outcome.victim());
  }
  auto& misses = prefetch_ && prefetcher_.covers(line) ? traffic.prefetched : traffic.misses;
  misses[0] += weight_;

  outcome = l2.with_sets([=](auto sets) { return sets.access(line, false); });
  if (outcome.hit) return;
  if (outcome.needs_writeback()) traffic.writebacks += weight_ * !absorbs(l3, outcome.victim());
  misses[1] += weight_;

  outcome = l3.with_sets([=](auto sets) { return sets.read_evenly(line); });
  traffic.writebacks += weight_ * outcome.needs_writeback();
  misses[2] += weight_ * !outcome.hit;
}

[[gnu::flatten]] void MemoryHierarchy::translate(Line page, Traffic& traffic) {
  const bool hit = tlb_.with_sets([=](auto sets) { return sets.read_evenly(page).hit; });
  traffic.tlb_misses += weight_ * !hit;
  just_used_ = just_stored_ = 0;
}

// No level affects those above it, so a batch can go through them one at a time, in small loops.
[[gnu::flatten]] void MemoryHierarchy::store_batch(Line top, Line bottom, Traffic& traffic) {
  std::array<Requests, 3> leaving;
  caches_[0].with_sets([&](auto sets) {
    Request* next = leaving[0].items.data();
    std::size_t fetches = 0;
    std::size_t prefetches = 0;
    for (Line line = top; line-- > bottom;) {
      const Cache::Outcome outcome = sets.access(line, true);
      if (outcome.hit) continue;
      if (outcome.needs_writeback()) *next++ = {outcome.victim(), Request::writeback};
      const bool covered = prefetch_ && prefetcher_.covers(line);
      *next++ = {line, covered ? Request::prefetch : Request::demand};
      ++fetches;
      prefetches += covered;
    }
    leaving[0].fetches = fetches;
    leaving[0].prefetches = prefetches;
    leaving[0].size = next - leaving[0].items.data();
  });
  for (std::size_t level = 0; level < caches_.size(); ++level) {
    Requests& out = leaving[level];
    if (level > 0)
      caches_[level].with_sets([&](auto sets) { serve(sets, leaving[level - 1], out); });
    traffic.misses[level] += weight_ * (out.fetches - out.prefetches);
    traffic.prefetched[level] += weight_ * out.prefetches;
  }
  traffic.writebacks += weight_ * (leaving.back().size - leaving.back().fetches);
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
  for (Line top = lines_.number(last) + 1, end = lowest(lines_); top > end;) {
    const Line count = std::min(top - end, batch_lines);
    store_batch(top, top - count, traffic);
    traffic.accesses += weight_ * count;
    top -= count;
  }
  just_used_ = just_stored_ = 0;
}

}  // namespace gcsim

#include "sim/machine/geometry.hpp"

#include <hwloc.h>

#include <algorithm>
#include <bit>
#include <fstream>
#include <iterator>
#include <memory>
#include <string>

#include "traces/error.hpp"

namespace gcsim {
namespace {

constexpr Bytes min_line{32};  // shorter lines' numbers would not fit a tag
constexpr Bytes max_line{1024};
constexpr Bytes max_cache{std::uint64_t{4} << 30};
// Probes found 4 to 22 MiB where the system reported 32 and more, by how busy the host was.
constexpr Bytes guest_share{12 << 20};
constexpr unsigned max_tlb_entries = 1U << 20;

bool is_line_size(Bytes line) {
  return std::has_single_bit(line.count) && line >= min_line && line <= max_line;
}

// A cache as the system describes it, with zero for what it does not know.
struct HostCache {
  Bytes size;
  std::uint64_t ways = 0;
  Bytes line;
};

// Of the first CPU.
std::array<HostCache, 3> host_caches() {
  std::array<HostCache, 3> caches{};
  hwloc_topology_t topology = nullptr;
  if (hwloc_topology_init(&topology) != 0) return caches;
  const std::unique_ptr<hwloc_topology, void (*)(hwloc_topology_t)> owner(topology,
                                                                          hwloc_topology_destroy);
  // It would otherwise run on every CPU in turn.
  hwloc_topology_set_flags(
      topology, HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING | HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
  if (hwloc_topology_load(topology) != 0) return caches;
  constexpr std::array levels{HWLOC_OBJ_L1CACHE, HWLOC_OBJ_L2CACHE, HWLOC_OBJ_L3CACHE};
  for (std::size_t level = 0; level < levels.size(); ++level) {
    const hwloc_obj* found = hwloc_get_obj_by_type(topology, levels[level], 0);
    if (found == nullptr) continue;
    const auto& cache = found->attr->cache;
    const std::uint64_t ways = cache.associativity < 0 ? max_ways : cache.associativity;
    caches[level] = {Bytes{cache.size}, ways, Bytes{cache.linesize}};
  }
  return caches;
}

bool is_virtual_machine() {
  std::ifstream cpus("/proc/cpuinfo");
  const std::istream_iterator<std::string> end;
  return std::find(std::istream_iterator<std::string>(cpus), end, "hypervisor") != end;
}

void check_ways(const std::string& name, unsigned ways) {
  if (ways == 0 || ways > max_ways) {
    throw Error("the {} has {} ways; it must have from 1 to {}", name, ways, max_ways);
  }
}

void check_cache(const std::string& name, const CacheGeometry& cache, Bytes line) {
  check_ways(name, cache.ways);
  if (cache.size > max_cache) {
    throw Error("the {} has {} bytes; the limit is {} GiB", name, cache.size.count,
                max_cache.count >> 30);
  }
  if (cache.size == Bytes{} || cache.size != line * cache.ways * cache.sets(line)) {
    throw Error("the {}'s {} bytes are not a positive multiple of {} ways of {}-byte lines", name,
                cache.size.count, cache.ways, line.count);
  }
}

}  // namespace

MemoryGeometry host_geometry() {
  MemoryGeometry geometry;
  static const std::array<HostCache, 3> found = host_caches();
  for (std::size_t level = 0; level < geometry.caches.size(); ++level) {
    const HostCache& host = found[level];
    if (level == 0 && is_line_size(host.line)) geometry.line = host.line;

    CacheGeometry& cache = geometry.caches[level];
    if (host.ways != 0) cache.ways = std::min<std::uint64_t>(host.ways, max_ways);
    if (host.size != Bytes{}) cache.size = std::min(host.size, max_cache);
    // Virtual machines report sizes and ways that do not fit each other.
    cache.size = geometry.line * cache.ways * std::max<std::uint64_t>(cache.sets(geometry.line), 1);
  }
  return geometry;
}

MemoryGeometry usable_geometry() {
  MemoryGeometry geometry = host_geometry();
  static const bool shared = is_virtual_machine();
  CacheGeometry& last = geometry.caches.back();
  const Bytes set = geometry.line * last.ways;
  if (shared) last.size = std::min(last.size, set * (guest_share.count / set.count));
  return geometry;
}

void check(const MemoryGeometry& geometry) {
  if (!is_line_size(geometry.line)) {
    throw Error("a cache line has {} bytes; it must be a power of two from {} to {}",
                geometry.line.count, min_line.count, max_line.count);
  }
  for (std::size_t level = 0; level < geometry.caches.size(); ++level) {
    check_cache(fmt::format("L{} cache", level + 1), geometry.caches[level], geometry.line);
  }
  check_ways("TLB", geometry.tlb_ways);
  if (geometry.tlb_entries > max_tlb_entries) {
    throw Error("the TLB has {} entries; the limit is {}", geometry.tlb_entries, max_tlb_entries);
  }
  if (geometry.tlb_entries == 0 || geometry.tlb_entries % geometry.tlb_ways != 0) {
    throw Error("the TLB's {} entries are not a positive multiple of its {} ways",
                geometry.tlb_entries, geometry.tlb_ways);
  }
}

}  // namespace gcsim

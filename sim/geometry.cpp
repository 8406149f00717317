#include "sim/geometry.hpp"

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <fstream>
#include <string>

#include "traces/error.hpp"

namespace gcsim {
namespace {

constexpr Bytes min_line{32};  // shorter lines' numbers would not fit a tag
constexpr Bytes max_line{1024};
constexpr Bytes max_cache{std::uint64_t{4} << 30};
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

// Reads "8" or "32K". A missing file reads as zero.
std::uint64_t read_number(const std::string& path) {
  std::ifstream file(path);
  std::uint64_t number = 0;
  char suffix = 0;
  file >> number >> suffix;
  return suffix == 'K' ? number << 10 : suffix == 'M' ? number << 20 : number;
}

HostCache from_sysfs(std::size_t level) {
  for (unsigned index = 0;; ++index) {
    const std::string folder = fmt::format("/sys/devices/system/cpu/cpu0/cache/index{}/", index);
    std::string type;
    if (!(std::ifstream(folder + "type") >> type)) return {};
    if (type == "Instruction" || read_number(folder + "level") != level + 1) continue;
    return {Bytes{read_number(folder + "size")}, read_number(folder + "ways_of_associativity"),
            Bytes{read_number(folder + "coherency_line_size")}};
  }
}

HostCache from_sysconf([[maybe_unused]] std::size_t level) {
#ifdef _SC_LEVEL1_DCACHE_SIZE
  constexpr std::array sizes{_SC_LEVEL1_DCACHE_SIZE, _SC_LEVEL2_CACHE_SIZE, _SC_LEVEL3_CACHE_SIZE};
  constexpr std::array ways{_SC_LEVEL1_DCACHE_ASSOC, _SC_LEVEL2_CACHE_ASSOC,
                            _SC_LEVEL3_CACHE_ASSOC};
  const auto ask = [](int name) { return static_cast<std::uint64_t>(std::max(sysconf(name), 0L)); };
  return {Bytes{ask(sizes[level])}, ask(ways[level]), Bytes{ask(_SC_LEVEL1_DCACHE_LINESIZE)}};
#else
  return {};
#endif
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
  for (std::size_t level = 0; level < geometry.caches.size(); ++level) {
    HostCache host = from_sysfs(level);
    if (host.size == Bytes{}) host = from_sysconf(level);
    if (level == 0 && is_line_size(host.line)) geometry.line = host.line;

    CacheGeometry& cache = geometry.caches[level];
    if (host.ways != 0) cache.ways = std::min<std::uint64_t>(host.ways, max_ways);
    if (host.size != Bytes{}) cache.size = std::min(host.size, max_cache);
    // Virtual machines report sizes and ways that do not fit each other.
    cache.size = geometry.line * cache.ways * std::max<std::uint64_t>(cache.sets(geometry.line), 1);
  }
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

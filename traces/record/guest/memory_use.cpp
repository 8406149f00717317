#include "traces/record/guest/memory_use.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

#include "traces/record/guest/small_file.hpp"

namespace gcsim::record {

Bytes status_size(std::string_view name) {
  const std::string status = read_small_file("/proc/self/status", 8192);
  const std::size_t line = status.find('\n' + std::string(name) + ':');
  if (line == std::string::npos) return {};
  return Bytes{1024} * std::strtoull(&status[line + name.size() + 2], nullptr, 10);
}

Bytes peak_resident() {
  const Bytes peak = status_size("VmHWM");
  return peak - std::min(peak, status_size("RssShmem"));
}

Bytes resident_part(const void* start, std::size_t size) {
  const auto page = static_cast<std::uintptr_t>(getpagesize());
  const std::uintptr_t first = reinterpret_cast<std::uintptr_t>(start) / page * page;
  std::vector<unsigned char> pages(size / page);
  if (mincore(reinterpret_cast<void*>(first), pages.size() * page, pages.data()) != 0) return {};
  return Bytes{page} * std::ranges::count_if(pages, [](unsigned char it) { return (it & 1) != 0; });
}

}  // namespace gcsim::record

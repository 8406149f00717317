#include "traces/record/guest/memory_use.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

namespace gcsim::record {

void report_memory(Farewell& farewell) {
  farewell.kernel_peak = status_size(getpid(), "VmHWM");
  farewell.resident = resident_memory(getpid());
}

Bytes resident_part(const void* start, std::size_t size) {
  const auto page = static_cast<std::uintptr_t>(getpagesize());
  const std::uintptr_t first = reinterpret_cast<std::uintptr_t>(start) / page * page;
  std::vector<unsigned char> pages(size / page);
  if (mincore(reinterpret_cast<void*>(first), pages.size() * page, pages.data()) != 0) return {};
  return Bytes{page} * std::ranges::count_if(pages, [](unsigned char it) { return (it & 1) != 0; });
}

}  // namespace gcsim::record

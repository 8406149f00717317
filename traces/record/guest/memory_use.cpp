#include "traces/record/guest/memory_use.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <tuple>
#include <vector>

namespace gcsim::record {

void report_memory(Farewell& farewell) {
  farewell.kernel_peak = status_size(getpid(), "VmHWM");
  farewell.resident = resident_memory(getpid());
}

// Not mincore, which systemd's filter for services forbids.
Bytes resident_part(const void* start, std::size_t size) {
  constexpr std::uint64_t present_or_swapped = std::uint64_t{3} << 62;
  std::vector<std::uint64_t> pages(size / page_size.count, present_or_swapped);
  if (const int file = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC); file >= 0) {
    const std::uintptr_t first = reinterpret_cast<std::uintptr_t>(start) / page_size.count;
    std::ignore = pread(file, pages.data(), pages.size() * sizeof pages[0],
                        static_cast<off_t>(first * sizeof pages[0]));
    close(file);
  }
  return page_size * std::ranges::count_if(
                         pages, [](std::uint64_t it) { return (it & present_or_swapped) != 0; });
}

}  // namespace gcsim::record

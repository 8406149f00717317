#include "traces/record/warm_memory.hpp"

#include <sys/mman.h>
#include <sys/sysinfo.h>

#include <algorithm>

#include "traces/record/shared/machine_limits.hpp"

namespace gcsim::record {

void WarmMemory::top_up() {
  constexpr Bytes most_in_a_turn{128 << 20};
  // In a small container, the runs need the room more.
  static const Bytes size = std::min(most_in_a_turn, machine_memory() / 32);
  const Bytes free = page_size * static_cast<std::uint64_t>(get_avphys_pages());
  if (free_then_ && free + size / 8 > *free_then_) return;
  free_then_ = free;
  void* pages = mmap(nullptr, size.count, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
  if (pages != MAP_FAILED) munmap(pages, size.count);
}

}  // namespace gcsim::record

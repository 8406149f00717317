#include "heap/store.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <bit>

#include "traces/error.hpp"

namespace gcsim {
namespace {

constexpr std::uint64_t host_page_cells = (1 << 16) / sizeof(Ref);

// Only address space is taken. Under `ulimit -v`, room is left for everything else.
std::uint64_t affordable_cells() {
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  return std::min(std::uint64_t{1} << 32, std::bit_floor(limit.rlim_cur / 4 / sizeof(Ref)));
}

}  // namespace

Store::Store() {
  const std::uint64_t cells = affordable_cells();
  first_old_ = static_cast<Ref>(cells / 8);
  end_ = static_cast<Ref>(cells - host_page_cells);
  void* memory = mmap(nullptr, raw(end_) * sizeof(Ref), PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) throw Error("out of address space for the simulated heap");
#ifdef MADV_HUGEPAGE
  madvise(memory, raw(end_) * sizeof(Ref), MADV_HUGEPAGE);
#endif
  cells_ = static_cast<Ref*>(memory);
}

Store::~Store() { munmap(cells_, raw(end_) * sizeof(Ref)); }

void Store::report_full() const {
  throw Error("the simulated heap outgrew the simulator's limit of {} MiB",
              to_bytes(Words{end_ - first_old_}).count >> 20);
}

void Store::discard(Ref start, std::uint32_t cells) {
  const std::uint64_t first =
      (raw(start) + host_page_cells - 1) / host_page_cells * host_page_cells;
  const std::uint64_t end = (std::uint64_t{raw(start)} + cells) / host_page_cells * host_page_cells;
  if (first < end) madvise(cells_ + first, (end - first) * sizeof(Ref), MADV_DONTNEED);
}

}  // namespace gcsim

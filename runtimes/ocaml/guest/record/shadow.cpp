#include "runtimes/ocaml/guest/record/shadow.hpp"

#include <sys/mman.h>

#include <new>
#include <utility>

#include "runtimes/ocaml/guest/vm/room.hpp"
#include "traces/record/guest/memory_use.hpp"

namespace gcsim::record::ocaml {
namespace {

// Pages cost nothing until they are written.
void* map_zeroes(std::size_t size) {
  if (!has_room_for(Bytes{size})) throw Failure(lacks_room);
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return memory;
}

}  // namespace

Shadow::Shadow() : regions_(static_cast<Cell**>(map_zeroes(regions * sizeof(Cell*)))) {}

Shadow::Cell* Shadow::new_region() {
  void* cells = map_zeroes(region_cells * sizeof(Cell));
  madvise(cells, region_cells * sizeof(Cell), MADV_HUGEPAGE);
  return mapped_.emplace_front(static_cast<Cell*>(cells));
}

void Shadow::forget(AddressRange range) {
  for (const Value* word = fields(range.start & ~Value{7}); word < fields(range.end); ++word) {
    if (at(word) != 0) writable(word) = 0;
  }
}

void Shadow::forget_all() {
  for (Cell* cells : mapped_) munmap(cells, region_cells * sizeof(Cell));
  mapped_.clear();
  if (std::exchange(last_region_, 0) != 0)
    munmap(std::exchange(regions_, &no_region_), regions * sizeof(Cell*));
}

Bytes Shadow::resident() const {
  Bytes size;
  for (const Cell* cells : mapped_) size += resident_part(cells, region_cells * sizeof(Cell));
  return size;
}

}  // namespace gcsim::record::ocaml

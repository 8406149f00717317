// A guest's small blocks share the program's malloc, and must not count as the program's memory.
// These operators are private to the library.
#include <malloc.h>

#include <atomic>
#include <cstdlib>
#include <new>

#include "traces/record/guest/memory_use.hpp"

namespace gcsim::record {
namespace {

std::atomic<std::uint64_t> small_block_bytes = 0;

// A larger one may be partly untouched, and its owner accounts for it.
std::size_t size_if_small(void* block) {
  constexpr std::size_t largest = 128 << 10;
  const std::size_t size = malloc_usable_size(block);
  return size > 0 && size <= largest ? size + sizeof(std::size_t) : 0;
}

}  // namespace

Bytes own_small_blocks() { return Bytes{small_block_bytes}; }

}  // namespace gcsim::record

[[gnu::noinline]] void* operator new(std::size_t size) {
  void* block = std::malloc(size == 0 ? 1 : size);
  if (block == nullptr) throw std::bad_alloc();
  gcsim::record::small_block_bytes += gcsim::record::size_if_small(block);
  return block;
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
  gcsim::record::small_block_bytes -= gcsim::record::size_if_small(block);
  std::free(block);
}

[[gnu::noinline]] void operator delete(void* block, std::size_t /*size*/) noexcept {
  operator delete(block);
}

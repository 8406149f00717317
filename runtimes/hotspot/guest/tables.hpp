// Vectors that grow with the heap. Each has pages of its own, which go back to the kernel with it.
// malloc would keep them, and they would then count as the JVM's own memory.
#pragma once

#include <sys/mman.h>

#include <new>
#include <vector>

#include "traces/record/guest/memory_use.hpp"

namespace gcsim::record::hotspot {

template <class Value>
struct OwnPages {
  using value_type = Value;

  Value* allocate(std::size_t count) {
    void* pages = mmap(nullptr, count * sizeof(Value), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) throw std::bad_alloc();
    return static_cast<Value*>(pages);
  }
  void deallocate(Value* pages, std::size_t count) { munmap(pages, count * sizeof(Value)); }
  bool operator==(const OwnPages&) const = default;
};

template <class Value>
using Table = std::vector<Value, OwnPages<Value>>;

// Of any vector.
template <class Vector>
Bytes resident_in(const Vector& list) {
  return resident_part(list.data(), list.capacity() * sizeof(typename Vector::value_type));
}

}  // namespace gcsim::record::hotspot

// A vector on huge pages, for a large table that is read at random.
#pragma once

#include <sys/mman.h>

#include <new>
#include <vector>

namespace gcsim {

template <class Element>
struct HugePages {
  using value_type = Element;

  Element* allocate(std::size_t count) {
    void* memory = mmap(nullptr, count * sizeof(Element), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    madvise(memory, count * sizeof(Element), MADV_HUGEPAGE);
    return static_cast<Element*>(memory);
  }
  void deallocate(Element* memory, std::size_t count) { munmap(memory, count * sizeof(Element)); }

  friend bool operator==(HugePages, HugePages) = default;
};

template <class Element>
using HugeVector = std::vector<Element, HugePages<Element>>;

}  // namespace gcsim

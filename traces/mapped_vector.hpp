// Vectors with pages of their own, which go back to the kernel with them.
#pragma once

#include <sys/mman.h>

#include <new>
#include <vector>

namespace gcsim {

template <class Element, class IsHuge>
struct OwnPages {
  using value_type = Element;

  Element* allocate(std::size_t count) {
    void* pages = mmap(nullptr, count * sizeof(Element), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) throw std::bad_alloc();
    if (IsHuge::value) madvise(pages, count * sizeof(Element), MADV_HUGEPAGE);
    return static_cast<Element*>(pages);
  }
  void deallocate(Element* pages, std::size_t count) { munmap(pages, count * sizeof(Element)); }

  friend bool operator==(OwnPages, OwnPages) = default;
};

template <class Element>
using MappedVector = std::vector<Element, OwnPages<Element, std::false_type>>;

// On huge pages, for a large table that is read at random.
template <class Element>
using HugeVector = std::vector<Element, OwnPages<Element, std::true_type>>;

}  // namespace gcsim

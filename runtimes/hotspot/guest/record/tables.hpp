// Vectors that grow with the heap. Each has pages of its own, which go back to the kernel with it.
// malloc would keep them, and they would then count as the JVM's own memory.
#pragma once

#include "traces/mapped_vector.hpp"
#include "traces/record/guest/memory_use.hpp"

namespace gcsim::record::hotspot {

template <class Value>
using Table = MappedVector<Value>;

// Of any vector.
template <class Vector>
Bytes resident_in(const Vector& list) {
  return resident_part(list.data(), list.capacity() * sizeof(typename Vector::value_type));
}

}  // namespace gcsim::record::hotspot

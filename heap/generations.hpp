// Which generation an object starts in.
#pragma once

#include "traces/epoch.hpp"

namespace gcsim {

// Words of an epoch's allocation, by generation.
struct Allocation {
  Words young;
  Words old;
};

// Whatever the trace says, OCaml allocates ephemerons and blocks of over 256 fields directly.
inline bool starts_young(const Object& object) {
  return object.born_young() & (object.size <= to_bytes(Words{257})) &
         (object.kind != Kind::ephemeron);
}

inline std::uint32_t words_of(const Object& object) {
  return static_cast<std::uint32_t>(to_words(object.size).count);
}

inline Allocation allocation_of(const Epoch& epoch) {
  Bytes young = epoch.totals.young_bytes;
  Words old;
  for (const Object& object : epoch.objects) {
    if (starts_young(object)) continue;
    old += Words{words_of(object)};
    if (object.born_young()) young -= object.size;
  }
  return {to_words(young), old};
}

}  // namespace gcsim

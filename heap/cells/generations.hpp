// Which generation an object starts in.
#pragma once

#include "traces/epoch.hpp"

namespace gcsim {

// Words of an epoch's allocation, by generation.
struct Allocation {
  Words young;
  Words old;
  Words unmarshalled{};  // the part of `old` that Marshal made
  Words large{};         // and the part in blocks of over `largest_pooled` words
};

inline constexpr std::uint32_t largest_pooled = 128;

// Whether a weak slot keeps a young object alive through a minor collection.
enum class YoungWeakness : std::uint8_t { cleared, promoted, data_promoted };

// Slot 0 is an ephemeron's data.
constexpr bool is_promoted(YoungWeakness weakness, std::uint64_t slot) {
  return weakness == YoungWeakness::promoted ||
         (weakness == YoungWeakness::data_promoted && slot == 0);
}

// Whatever the trace says, OCaml allocates ephemerons and blocks of over 256 fields directly.
inline bool starts_young(const Object& object) {
  const bool born_young = object.born_young();
  const bool small = object.size <= to_bytes(Words{257});
  return born_young & small & (object.slots <= 256) & (object.kind != Kind::ephemeron);
}

// It may be left unwritten.
inline bool is_buffer(const Object& object) {
  return object.kind == Kind::opaque && object.placement == Placement::direct;
}

// Compressed references grow to a word each.
inline std::uint32_t words_of(const Object& object) {
  return std::max(static_cast<std::uint32_t>(to_words(object.size).count), object.slots + 1);
}

inline Allocation allocation_of(const Epoch& epoch) {
  Bytes young = epoch.totals.young_bytes;
  Allocation allocation;
  for (const Object& object : epoch.objects) {
    if (starts_young(object)) [[likely]]
      continue;
    const Words words{words_of(object)};
    const bool has_pieces =
        &object != &epoch.objects.back() && (&object)[1].placement == Placement::carved;
    allocation.old += words;
    if (has_pieces || object.placement == Placement::carved) allocation.unmarshalled += words;
    if (words.count > largest_pooled) allocation.large += words;
    if (object.born_young()) young -= object.size;
  }
  allocation.young = to_words(young);
  return allocation;
}

}  // namespace gcsim

// The entries of the extension `gaps`: Object::gap of each object that follows dead ones.
#pragma once

#include <span>

#include "traces/binary/varint.hpp"
#include "traces/epoch.hpp"

namespace gcsim {

// Empty if no gap is known.
inline std::string_view gaps_entry(std::span<const Object> objects, std::string& room) {
  room.resize(objects.size() + 1);
  char* next = room.data();
  bool is_known = false;
  for (const Object& object : objects) {
    *next = static_cast<char>(object.gap.code);
    next += object.placement == Placement::young_after_gap;
    is_known |= object.gap.code != 0;
  }
  return {room.data(), is_known ? next : room.data()};
}

inline void read_gaps(ByteCursor entry, std::span<Object> objects) {
  const std::string_view codes = entry.take(entry.size());
  if (codes.empty()) return;
  std::size_t next = 0;
  for (Object& object : objects) {
    const bool has_one = object.placement == Placement::young_after_gap;
    object.gap.code = static_cast<std::uint8_t>(codes[std::min(next, codes.size() - 1)] * has_one);
    next += has_one;
  }
  if (next != codes.size()) throw Error("an epoch's objects and gaps disagree");
}

}  // namespace gcsim

// OCaml's representation of values on 64-bit machines (runtime/caml/mlvalues.h).
#pragma once

#include <cstddef>
#include <cstdint>

namespace gcsim::record::ocaml {

using Value = std::uintptr_t;

enum class Tag : std::uint8_t {
  forcing = 244,  // these two are of OCaml 5 only
  continuation = 245,
  lazy = 246,
  closure = 247,
  infix = 249,
  forward = 250,
  first_opaque = 251,
  string = 252,
  boxed_float = 253,
};

inline constexpr Value unit = 1;
inline constexpr std::size_t max_young_fields = 256;
// An ephemeron's field 0 links it into the collector's list.
inline constexpr std::size_t ephemeron_data = 1;
inline constexpr std::size_t ephemeron_first_key = 2;

constexpr bool is_block(Value value) { return (value & 1) == 0; }
constexpr std::intptr_t to_integer(Value value) { return static_cast<std::intptr_t>(value) >> 1; }
constexpr Value from_integer(std::uint64_t n) { return n << 1 | 1; }

constexpr std::size_t field_count(Value header) { return header >> 10; }
constexpr Tag tag(Value header) { return static_cast<Tag>(header); }

inline Value* fields(Value block) { return reinterpret_cast<Value*>(block); }
inline Value header_of(Value block) { return fields(block)[-1]; }
inline Value block_at(const Value* header) { return reinterpret_cast<Value>(header + 1); }

// The start of the block that an infix pointer is in.
inline Value whole_block(Value value) {
  const Value header = header_of(value);
  return tag(header) == Tag::infix ? value - field_count(header) * sizeof(Value) : value;
}

struct AddressRange {
  Value start = 0;
  Value end = 0;

  AddressRange() = default;
  AddressRange(const Value* first, const Value* last)
      : start(reinterpret_cast<Value>(first)), end(reinterpret_cast<Value>(last)) {}

  [[nodiscard]] bool holds(const Value* field) const {
    return reinterpret_cast<Value>(field) - start < end - start;
  }
  [[nodiscard]] bool holds_block(Value value) const {
    return is_block(value) && holds(fields(value));
  }
};

}  // namespace gcsim::record::ocaml

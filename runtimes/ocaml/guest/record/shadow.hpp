// Maps any word of the major heap to its object and field. Blocks do not move while recording,
// and a new block simply overwrites the entries of the dead ones whose place it takes.
#pragma once

#include <cstdint>
#include <forward_list>

#include "runtimes/ocaml/guest/vm/values.hpp"
#include "traces/epoch.hpp"

namespace gcsim::record::ocaml {

class Shadow {
 public:
  struct Place {
    ObjectId object = ObjectId::foreign;
    std::uint32_t field = 0;
  };

  Shadow();
  Shadow(const Shadow&) = delete;
  Shadow& operator=(const Shadow&) = delete;
  ~Shadow() { forget_all(); }

  // A block that was promoted just now and has no id yet.
  void reserve(const Value* header) { writable(header) = reserved; }
  [[nodiscard]] bool is_reserved(Value block) const { return at(fields(block) - 1) == reserved; }

  void unreserve(Value block) { writable(fields(block) - 1) = 0; }

  // `addressable` is the number of fields that writes or infix pointers may land in.
  [[gnu::always_inline]] void name(Value block, ObjectId id, std::size_t addressable) {
    Value* header = fields(block) - 1;
    Cell* cell = &writable(header);
    const bool contiguous = index(header) + 1 + addressable < region_cells;
    *cell = header_mark | (raw(id) & low_bits);
    (contiguous ? cell[1] : writable(header + 1)) = first_field_mark | raw(id) >> 31;
    for (std::uint32_t i = 1; i < addressable; ++i) {
      (contiguous ? cell[1 + i] : writable(header + 1 + i)) = i;
    }
    wide_ids_ |= raw(id) > low_bits;
  }

  // Safe on any word: what is not in the heap is foreign.
  [[nodiscard, gnu::always_inline]] ObjectId id_of(Value value) const {
    if (!is_block(value)) return ObjectId::null;
    const Cell cell = at(fields(value) - 1);
    if (cell >= header_mark) return id_from(cell, fields(value));
    return cell == 0 ? ObjectId::foreign : locate(fields(value)).object;
  }

  [[nodiscard, gnu::noinline]] Place locate(const Value* field) const {
    const Cell cell = at(field);
    if (cell == 0 || cell >= header_mark) return {};
    const std::uint32_t position = cell >= first_field_mark ? 0 : cell;
    const Cell header = at(field - position - 1);
    if (header < header_mark) return {};
    return {id_from(header, field - position), position};
  }

  // For memory that was part of the heap, and now holds something else.
  void forget(AddressRange range);
  // Gives its memory and its address space back, for good.
  void forget_all();
  [[nodiscard]] Bytes resident() const;

 private:
  // A header's cell has the id's low bits and the first field's has the high ones. Each other
  // field's cell has its index.
  using Cell = std::uint32_t;
  static constexpr Cell header_mark = 1U << 31;
  static constexpr Cell first_field_mark = 1U << 30;
  static constexpr Cell low_bits = header_mark - 1;
  static constexpr Cell reserved = low_bits;
  static constexpr std::size_t region_cells = 1 << 23;
  static constexpr std::size_t regions = (std::size_t{1} << 48) / sizeof(Value) / region_cells;

  static std::size_t word(const Value* at) { return reinterpret_cast<Value>(at) / sizeof(Value); }
  [[nodiscard]] std::size_t region(const Value* at) const {
    return word(at) / region_cells & last_region_;
  }
  static std::size_t index(const Value* at) { return word(at) % region_cells; }

  [[nodiscard]] Cell at(const Value* address) const {
    const Cell* cells = regions_[region(address)];
    return cells == nullptr ? 0 : cells[index(address)];
  }

  Cell& writable(const Value* address) {
    Cell*& cells = regions_[region(address)];
    if (cells == nullptr) cells = new_region();
    return cells[index(address)];
  }

  [[nodiscard]] ObjectId id_from(Cell header, const Value* first_field) const {
    const std::uint64_t high = wide_ids_ ? at(first_field) & (first_field_mark - 1) : 0;
    return ObjectId{high << 31 | (header & low_bits)};
  }

  Cell* new_region();

  Cell** regions_;
  std::size_t last_region_ = regions - 1;
  Cell* no_region_ = nullptr;        // stands in for the table once that is gone
  std::forward_list<Cell*> mapped_;  // whole at any moment, for a forked child
  bool wide_ids_ = false;
};

}  // namespace gcsim::record::ocaml

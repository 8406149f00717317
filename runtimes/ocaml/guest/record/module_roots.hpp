// The fields of OCaml's compilation units: static blocks, written without a barrier while their
// unit initialises.
#pragma once

#include <vector>

#include "runtimes/ocaml/guest/record/roots.hpp"

namespace gcsim::record::ocaml {

class ModuleRoots {
 public:
  ModuleRoots(Roots& mirror, RootArea area) : mirror_(mirror), area_(area) {}

  // A unit is a null-terminated list of blocks.
  void add_unit(const Value* blocks) {
    for (; *blocks != 0; ++blocks) {
      const std::size_t offset = mirror_.size(area_);
      const std::size_t size = field_count(header_of(*blocks));
      blocks_.push_back({{fields(*blocks), size}, offset});
      mirror_.resize(area_, offset + size);
      extent_.start = extent_.end == 0 ? *blocks : std::min(extent_.start, *blocks);
      extent_.end = std::max(extent_.end, *blocks + size * sizeof(Value));
    }
    unit_starts_.push_back(blocks_.size());
  }

  [[nodiscard]] std::size_t units() const { return unit_starts_.size() - 1; }
  [[nodiscard]] bool may_hold(const Value* field) const { return extent_.holds(field); }

  void list(std::size_t end_unit, std::vector<Value>& values) const {
    for (const Block& it : std::span(blocks_).first(unit_starts_[std::min(end_unit, units())]))
      values.insert(values.end(), it.values.begin(), it.values.end());
  }

  void scan(std::size_t first_unit, std::size_t end_unit) {
    const std::size_t end = unit_starts_[std::min(end_unit, units())];
    for (std::size_t i = unit_starts_[std::min(first_unit, units())]; i < end; ++i) {
      mirror_.update(area_, blocks_[i].offset, blocks_[i].values);
    }
  }

 private:
  struct Block {
    std::span<const Value> values;
    std::size_t offset;
  };

  Roots& mirror_;
  RootArea area_;
  std::vector<Block> blocks_;
  std::vector<std::size_t> unit_starts_{0};
  AddressRange extent_;
};

}  // namespace gcsim::record::ocaml

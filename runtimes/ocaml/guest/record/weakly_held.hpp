// Young objects that only weak slots hold. OCaml 4 and 5.4 let them die with their epoch, but 5.3
// would promote them, so the trace has them all the same. They are read from the nursery after its
// collection, and the program sees no difference.
#pragma once

#include <unordered_map>
#include <vector>

#include "runtimes/ocaml/guest/vm/values.hpp"

namespace gcsim::record::ocaml {

class WeaklyHeld {
 public:
  // For each weak slot that held a young value when the collection began.
  void note_slot(const Value* field, Value value) {
    slots_.emplace(field, value);
    order_.push_back(field);
  }

  // After the collection.
  void find_dead(AddressRange nursery) {
    const auto reach = [&](Value value) {
      if (!nursery.holds_block(value) || header_of(value = whole_block(value)) == 0) return;
      if (places_.emplace(value, dead_.size()).second) dead_.push_back(value);
    };
    // In the order of the writes, so that a trace does not depend on addresses.
    for (const Value* field : order_) {
      std::size_t scanned = dead_.size();
      for (reach(slots_.at(field)); scanned < dead_.size(); ++scanned) {
        const Value block = dead_[scanned];
        if (tag(header_of(block)) >= Tag::first_opaque) continue;
        for (std::size_t i = 0; i < field_count(header_of(block)); ++i) reach(fields(block)[i]);
      }
    }
  }

  [[nodiscard]] const std::vector<Value>& dead() const { return dead_; }
  [[nodiscard]] std::size_t place_of(Value block) const { return places_.at(block); }
  // As it was before the collection.
  [[nodiscard]] Value value_of(const Value* field) const {
    const auto found = slots_.empty() ? slots_.end() : slots_.find(field);
    return found == slots_.end() ? *field : found->second;
  }

  void clear() {
    if (order_.empty()) return;
    *this = {};
  }

 private:
  std::unordered_map<const Value*, Value> slots_;
  std::vector<const Value*> order_;
  std::unordered_map<Value, std::size_t> places_;
  std::vector<Value> dead_;
};

}  // namespace gcsim::record::ocaml

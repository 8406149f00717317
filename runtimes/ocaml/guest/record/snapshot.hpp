// Sends all that a program can reach, at a window's opening. The nurseries must be empty.
#pragma once

#include <unordered_map>

#include "runtimes/ocaml/guest/record/continuations.hpp"
#include "runtimes/ocaml/guest/record/domain.hpp"
#include "traces/mapped_vector.hpp"

namespace gcsim::record::ocaml {

class Snapshot {
 public:
  Snapshot(const Runtime& runtime, DomainList domains, Shadow& shadow,
           Continuations& continuations);

  // Gives ids to what is new from there. Each object follows one that points to it.
  void reach_from(std::span<const Value> roots);
  // Its slots may refer to later parts. Returns the next id.
  ObjectId send(Guest& guest);
  [[nodiscard]] std::uint64_t words() const { return words_; }

 private:
  void reach(Value value);
  void scan(Value block);
  [[nodiscard]] bool is_ephemeron(Value block) const;
  [[nodiscard]] Value weak_value(const Value* field) const;

  const Runtime& runtime_;
  Shadow& shadow_;
  Continuations& continuations_;
  std::function<bool(Value)> is_in_heap_ = runtime_.heap_test();
  std::vector<Value> ephemerons_;  // sorted
  std::unordered_map<const Value*, Value> undecided_keys_;
  MappedVector<Value> blocks_;  // by id
  MappedVector<Value> unscanned_;
  std::uint64_t words_ = 0;
};

}  // namespace gcsim::record::ocaml

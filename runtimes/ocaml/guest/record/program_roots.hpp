// Lays out all of an OCaml program's roots in a trace's areas, at each boundary.
#pragma once

#include "runtimes/ocaml/guest/record/continuations.hpp"
#include "runtimes/ocaml/guest/record/domain.hpp"
#include "runtimes/ocaml/guest/record/module_roots.hpp"

namespace gcsim::record::ocaml {

class ProgramRoots {
 public:
  ProgramRoots(const Runtime& runtime, Roots& mirror, Shadow& shadow);

  Continuations& continuations() { return continuations_; }
  void add_plugin(const Value* blocks);
  // It becomes a root for one epoch, which shows a model that it was read.
  void weak_slot_read(Value value);
  [[nodiscard]] std::uint64_t weak_reads() const { return weak_reads_; }
  [[nodiscard]] std::size_t shared() const { return shared_; }

  // The domains must have scanned their own.
  [[nodiscard]] std::vector<Value> list(DomainList domains) const;
  void update(DomainList domains, const std::vector<const Value*>& outside_writes);

 private:
  void add_own_roots(Domain& domain, bool is_first);

  const Runtime& runtime_;
  Roots& mirror_;
  Shadow& shadow_;
  ModuleRoots globals_{mirror_, RootArea::globals};
  ModuleRoots plugins_{mirror_, RootArea::plugins};
  Continuations continuations_{runtime_, mirror_};
  std::size_t first_open_unit_ = 0;
  std::vector<Value> weakly_read_;  // in this epoch
  std::uint64_t weak_reads_ = 0;
  std::vector<Value> native_;
  std::size_t shared_ = 0;  // C's globals
};

}  // namespace gcsim::record::ocaml

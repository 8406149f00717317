// The structures of OCaml 5's runtime that gcsim reads, as far as 5.1 to 5.5 agree on them.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <array>

#include "runtimes/ocaml/guest/vm/runtime.hpp"

namespace gcsim::record::ocaml::v5 {

// runtime/caml/fiber.h
struct Fiber {
  struct Handler {
    std::array<Value, 3> functions;
    Fiber* parent;
  };
  char* sp;
  void* exception_ptr;
  Handler* handler;  // at the stack's high end
};

// runtime/caml/weak.h
struct Ephemerons {
  Value todo;
  Value live;
};

// runtime/caml/minor_gc.h, from 5.4 on
struct MinorTables {
  struct WeakEntry {
    Value ephemeron;
    std::size_t field;
    Value undecided_key;  // or unit
  };
  std::array<Value, 7> unused_remembered_set;
  const WeakEntry* weak_begin;
  std::array<Value, 2> unused_limits;
  const WeakEntry* weak_end;
};

// runtime/caml/skiplist.h. A list begins with a pointer to its first cell.
struct RootCell {
  Value* root;
  Value unused_data;
  RootCell* next;
};

// runtime/caml/gc_stats.h
struct Statistics {
  std::int64_t minor_words, promoted_words, major_words, forced_collections;
  std::uint64_t pool_words, pool_max_words, pool_live_words, pool_live_blocks, pool_frag_words;
  std::uint64_t large_words, large_max_words, large_blocks;
  std::array<Value, 32> room_for_later_versions;
};

// runtime/caml/domain_state.tbl
struct DomainState {
  Value young_limit;
  Value* young_ptr;
  Value* young_start;
  Value* young_end;
  Value* young_trigger;
  Fiber* current_stack;
  std::array<Value, 5> unused_stack_state;
  Value* gc_regs;
  const MinorTables* minor_tables;
  Value unused_mark_stack;
  Value marking_done;
  Value sweeping_done;
  std::int64_t allocated_words;
  std::array<Value, 64> varying;  // counters, local_roots, ephe_info, and much later the trigger

  // Among those, from 5.4 on.
  static constexpr std::size_t resumed_words = 2, ramping_up = 5;

  // Just after start-up, ephe_info is the first of the varying fields that is not zero. Returns
  // its place among them, or zero if anything is not as expected.
  [[nodiscard]] std::size_t find_ephemerons(std::size_t minor_heap) const {
    const std::size_t place =
        std::ranges::find_if(varying, [](Value it) { return it != 0; }) - varying.begin();
    const bool expected =
        young_ptr == young_end && young_start + minor_heap == young_end && marking_done <= 1 &&
        sweeping_done == 1 && allocated_words == 0 && place < 12 &&
        is_mapped(reinterpret_cast<Value>(current_stack)) && current_stack->sp != nullptr &&
        current_stack->sp == reinterpret_cast<char*>(current_stack->handler) &&
        is_mapped(varying[place]) && (fields(varying[place])[0] | fields(varying[place])[1]) == 0;
    return expected ? place : 0;
  }

  // The first of the varying fields with that value, or zero.
  [[nodiscard]] std::size_t find(Value value) const {
    const auto* found = std::ranges::find(varying, value);
    return found == varying.end() ? 0 : found - varying.begin();
  }

 private:
  // The kernel reads it as a path, and says so if it cannot.
  static bool is_mapped(Value address) {
    return address != 0 &&
           (access(reinterpret_cast<const char*>(address), F_OK) == 0 || errno != EFAULT);
  }
};

// Wraps the functions that OCaml 4 does not have, or calls otherwise.
void intercept();

}  // namespace gcsim::record::ocaml::v5

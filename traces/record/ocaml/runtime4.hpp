// What gcsim uses of the OCaml 4.13 and 4.14 runtimes, found among the executable's symbols.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "traces/record/guest/redirect.hpp"
#include "traces/record/ocaml/values.hpp"

namespace gcsim::record::ocaml {

// A frame of CAMLparam and CAMLlocal (runtime/caml/memory.h).
struct LocalRoots {
  LocalRoots* next;
  std::intptr_t tables;
  std::intptr_t items;
  std::array<Value*, 5> table;
};

// runtime/caml/domain_state.tbl, which is the same in both versions up to here.
struct DomainState4 {
  Value* young_limit;
  Value* young_ptr;
  std::array<Value, 2> unused_exception_state;
  Value* young_start;
  Value* young_end;
  Value* young_alloc_start;
  Value* young_alloc_end;
  Value* young_alloc_mid;
  Value* young_trigger;
  std::uint64_t minor_heap_wsz;
  std::intptr_t in_minor_collection;
  std::array<Value, 13> unused_tables_and_bytecode_stack;
  char* top_of_stack;
  char* bottom_of_stack;
  Value last_return_address;
  Value* gc_regs;
  std::array<Value, 5> unused_backtrace_state;
  std::intptr_t requested_major_slice;
  std::intptr_t requested_minor_gc;
  LocalRoots* local_roots;
  double stat_minor_words;
  double stat_promoted_words;
  double stat_major_words;
  std::uint64_t stat_minor_collections;
  std::uint64_t stat_major_collections;
  std::uint64_t stat_heap_wsz;
  std::uint64_t stat_top_heap_wsz;
  std::uint64_t stat_compactions;
};

// A symbol of the executable, as a pointer of whatever type it initialises.
struct Symbol {
  const char* name;

  template <class Target>
  operator Target*() const {
    return reinterpret_cast<Target*>(require_symbol(name));
  }
};

struct Runtime4 {
  using Hook = void (*)();
  using Allocator = Value* (*)(std::size_t fields);
  using RootAction = void (*)(Value, Value*);
  using RootScanner = void (*)(RootAction);

  DomainState4** state_pointer = Symbol{"Caml_state"};
  Hook* minor_begin_hook = Symbol{"caml_minor_gc_begin_hook"};
  Hook* minor_end_hook = Symbol{"caml_minor_gc_end_hook"};
  Hook* slice_begin_hook = Symbol{"caml_major_slice_begin_hook"};
  Hook* slice_end_hook = Symbol{"caml_major_slice_end_hook"};
  Allocator* allocator = Symbol{"caml_fl_p_allocate"};
  std::uint64_t* allocated_words = Symbol{"caml_allocated_words"};
  std::uint64_t* allocation_policy = Symbol{"caml_allocation_policy"};
  std::uint64_t* space_overhead = Symbol{"caml_percent_free"};
  std::uint64_t* dependent_size = Symbol{"caml_dependent_size"};
  Value* newest_ephemeron = Symbol{"caml_ephe_list_head"};
  char** first_chunk = Symbol{"caml_heap_start"};
  Value** units = Symbol{"caml_globals"};
  std::size_t* initialising_unit = Symbol{"caml_globals_inited"};

  Hook minor_collection = Symbol{"caml_minor_collection"};
  Hook request_minor_collection = Symbol{"caml_request_minor_gc"};
  Hook update_young_limit = Symbol{"caml_update_young_limit"};
  Hook renew_memprof_sample = Symbol{"caml_memprof_renew_minor_sample"};
  void (*scan_frames)(RootAction, char* bottom, Value return_address, Value* registers,
                      LocalRoots*) = Symbol{"caml_do_local_roots_nat"};
  RootScanner scan_c_globals = Symbol{"caml_scan_global_roots"};
  RootScanner scan_finalisers = Symbol{"caml_final_do_roots"};
  RootScanner scan_memprof = Symbol{"caml_memprof_do_roots"};
  RootScanner* scan_hook = Symbol{"caml_scan_roots_hook"};

  // The mark loop that came with 4.14 shares this flag with weak.c.
  std::string_view name = find_symbol("caml_ephe_list_pure") ? "ocaml-4.14" : "ocaml-4.13";

  [[nodiscard]] DomainState4& state() const { return **state_pointer; }
  [[nodiscard]] bool nursery_is_empty() const {
    return state().young_ptr == state().young_alloc_end;
  }
  // Throws unless the freshly initialised state looks as DomainState4 says.
  void check_layout() const;
  // Up to the last minor collection.
  [[nodiscard]] RuntimeTotals totals() const;
  [[nodiscard]] Bytes resident_major_heap() const;
};

// The settings, in the order of caml_init_gc's parameters.
struct Setting4 {
  const char* name;
  int control_field;  // in Gc.control, or -1
};
inline constexpr std::array<Setting4, 10> settings4{{{"s", 0},
                                                     {"h", -1},
                                                     {"i", 1},
                                                     {"o", 2},
                                                     {"O", 4},
                                                     {"w", 7},
                                                     {"M", 8},
                                                     {"m", 9},
                                                     {"n", 10},
                                                     {"a", 6}}};
using SettingValues4 = std::array<std::uint64_t, settings4.size()>;

// Runs `before`, which may change the settings, and `after` around the collector's initialisation.
void watch_startup4(void (*before)(SettingValues4&), void (*after)(const SettingValues4&));

// The settings as the runtime would round them (runtime/gc_ctrl.c).
SettingValues4 normalised(SettingValues4 values);
// The settings after a call of Gc.set with this record.
SettingValues4 read_control(Value control, SettingValues4 values);
// Programs copy the fields that they do not care about from Gc.get, so only changes are events.
std::vector<Event> setting_changes(const std::optional<SettingValues4>& before,
                                   const SettingValues4& after);

}  // namespace gcsim::record::ocaml

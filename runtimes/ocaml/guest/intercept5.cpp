// The wrappers that only OCaml 5 needs. See intercept.hpp for what a wrapper may not do.
#include <utility>

#include "runtimes/ocaml/guest/intercept.hpp"
#include "runtimes/ocaml/guest/state5.hpp"

namespace gcsim::record::ocaml::v5 {
namespace {

// Allocation

// Promotion, caml_alloc_shr and Marshal all end in one allocator. Only Marshal comes unannounced.
bool announced = false;

template <int Copy>
Value allocate_shared(std::size_t fields, unsigned tag, Value reserved) {
  if (recording()) announced = true;
  return original<&allocate_shared<Copy>>(fields, tag, reserved);
}

Value* try_allocate(void* heap, std::size_t fields, unsigned new_tag, Value reserved) {
  Value* header = original<&try_allocate>(heap, fields, new_tag, reserved);
  if (header == nullptr) return header;
  recorder([&](Recorder& it) {
    if (!it.collecting())
      return it.block_allocated(header, fields, !std::exchange(announced, false));
    it.block_promoted(header, fields);
    if (static_cast<Tag>(new_tag) == Tag::continuation) it.continuations().touch(block_at(header));
  });
  return header;
}

// Atomics bypass caml_modify. An index is a plain integer until 5.3, and then a value.

bool tagged_indices = false;

void note_atomic(Value block, Value index, const Value* expected, Value value) {
  if (!recording()) return;
  if (tagged_indices) index = to_integer(index);
  if (index >= field_count(header_of(block))) return;
  Value* field = fields(block) + index;
  if (expected != nullptr && *field != *expected) return;
  recorder.part->builder().count_barrier();
  note_store(field, value);
}

Value exchange(Value cell, Value value) {
  note_atomic(cell, 0, nullptr, value);
  return original<&exchange>(cell, value);
}

Value compare_and_set(Value cell, Value expected, Value value) {
  note_atomic(cell, 0, &expected, value);
  return original<&compare_and_set>(cell, expected, value);
}

Value exchange_field(Value block, Value index, Value value) {
  note_atomic(block, index, nullptr, value);
  return original<&exchange_field>(block, index, value);
}

Value compare_and_set_field(Value block, Value index, Value expected, Value value) {
  note_atomic(block, index, &expected, value);
  return original<&compare_and_set_field>(block, index, expected, value);
}

// Fibers and domains

// Two of the three take one argument, and ignore the registers that are passed on.
template <int Copy>
Value use_continuation(Value continuation, Value returns, Value raises, Value performs) {
  recorder([&](Recorder& it) {
    if (!it.builder().is_young(continuation)) it.continuations().touch(continuation);
  });
  return original<&use_continuation<Copy>>(continuation, returns, raises, performs);
}

// Another domain promotes at the same time as this one, which spoils the walk of the nursery.
Value spawn(Value function, Value termination) {
  std::array live{function, termination};
  boundary(live);
  stop_recording(
      "the program started a second domain, and only one can be recorded. gcsim measure works with "
      "several");
  return original<&spawn>(live[0], live[1]);
}

// The collector

std::int64_t* compactions = nullptr;

// Addresses identify blocks, so nothing may move.
void compact(void* domain, int participants, void* domains) {
  if (!recording()) return original<&compact>(domain, participants, domains);
  ++*compactions;
}

void register_plugins(Value** units, int count) {
  recorder([&](Recorder& it) {
    for (const Value* blocks : std::span(units, count)) it.plugin_loaded(blocks);
  });
  original<&register_plugins>(units, count);
}

// Gc.stat runs a full collection here.
Value statistics(Value argument) {
  request(EventKind::full_major);
  return read_statistics(original<&statistics>, argument);
}

}  // namespace

void intercept() {
  wrap<&allocate_shared<0>>("caml_alloc_shr");
  wrap_if_present<&allocate_shared<1>>("caml_alloc_shr_noexc");
  wrap_if_present<&allocate_shared<2>>("caml_alloc_shr_reserved");
  wrap<&try_allocate>("caml_shared_try_alloc");

  tagged_indices = find_symbol("caml_atomic_exchange_field") != nullptr;
  wrap_if_present<&exchange>("caml_atomic_exchange");
  wrap_if_present<&compare_and_set>("caml_atomic_cas");
  wrap_if_present<&exchange_field>("caml_atomic_exchange_field");
  wrap<&compare_and_set_field>("caml_atomic_cas_field");

  wrap<&use_continuation<0>>("caml_continuation_use_noexc");
  wrap<&use_continuation<1>>("caml_continuation_use");
  wrap<&use_continuation<2>>("caml_continuation_use_and_update_handler_noexc");
  wrap<&spawn>("caml_domain_spawn");

  wrap<&statistics>("caml_gc_stat");
  wrap<&register_plugins>("caml_register_dyn_globals");
  if (find_symbol("caml_compact_heap") != nullptr) {
    compactions = Symbol{"caml_compactions_count"};
    wrap<&compact>("caml_compact_heap");
  }
}

}  // namespace gcsim::record::ocaml::v5

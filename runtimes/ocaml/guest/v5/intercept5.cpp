// The wrappers that only OCaml 5 needs. See intercept.hpp for what a wrapper may not do.
#include <utility>

#include "runtimes/ocaml/guest/hooks/intercept.hpp"
#include "runtimes/ocaml/guest/v5/state5.hpp"

namespace gcsim::record::ocaml::v5 {
namespace {

// Allocation

// Promotion, caml_alloc_shr and Marshal all end in one allocator. Only Marshal comes unannounced.
template <int Copy>
Value allocate_shared(std::size_t fields, unsigned tag, Value reserved) {
  on_own([](Recorder& /*recorder*/, Domain& own) { own.announced = true; });
  return original<&allocate_shared<Copy>>(fields, tag, reserved);
}

Value* try_allocate(void* heap, std::size_t fields, unsigned new_tag, Value reserved) {
  Value* header = original<&try_allocate>(heap, fields, new_tag, reserved);
  if (header == nullptr) {
    give_way();
    return original<&try_allocate>(heap, fields, new_tag, reserved);
  }
  on_own([&](Recorder& it, Domain& own) {
    if (!own.collecting) {
      const SharedState lock;
      return it.block_allocated(own, header, fields, !std::exchange(own.announced, false));
    }
    own.promoted(header, fields);
    if (static_cast<Tag>(new_tag) == Tag::continuation)
      own.continuations.push_back(block_at(header));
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
  if (expected == nullptr || *field == *expected) return note_store(field, value, 1);
  // Another domain may yet make it succeed.
  on_own([&](Recorder& it, Domain& own) {
    if (several_domains && !it.builder().is_young(field)) own.writes.add(field, false, false);
  });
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

// Fibers

// Two of the three take one argument, and ignore the registers that are passed on.
template <int Copy>
Value use_continuation(Value continuation, Value returns, Value raises, Value performs) {
  on_own([&](Recorder& it, Domain& own) {
    if (!it.builder().is_young(continuation)) own.continuations.push_back(continuation);
  });
  return original<&use_continuation<Copy>>(continuation, returns, raises, performs);
}

// The collector

std::int64_t* compactions = nullptr;

// Addresses identify blocks, so nothing may move.
void compact(void* domain, int participants, void** domains) {
  if (!pins_addresses()) return original<&compact>(domain, participants, domains);
  if (domain == domains[0]) ++*compactions;
}

void register_plugins(Value** units, int count) {
  for (const Value* blocks : std::span(units, count)) note_plugin(blocks);
  original<&register_plugins>(units, count);
}

// Gc.stat runs a full collection here.
Value statistics(Value argument) {
  request(EventKind::full_major);
  return read_statistics(original<&statistics>, argument);
}

}  // namespace

void intercept() {
  wrap<&allocate_shared<0>>("caml_alloc_shr", while_recording);
  wrap_if_present<&allocate_shared<1>>("caml_alloc_shr_noexc", while_recording);
  wrap_if_present<&allocate_shared<2>>("caml_alloc_shr_reserved", while_recording);
  wrap<&try_allocate>("caml_shared_try_alloc", while_recording);

  tagged_indices = find_symbol("caml_atomic_exchange_field") != nullptr;
  wrap_if_present<&exchange>("caml_atomic_exchange", while_recording);
  wrap_if_present<&compare_and_set>("caml_atomic_cas", while_recording);
  wrap_if_present<&exchange_field>("caml_atomic_exchange_field", while_recording);
  wrap<&compare_and_set_field>("caml_atomic_cas_field", while_recording);

  wrap<&use_continuation<0>>("caml_continuation_use_noexc", while_recording);
  wrap<&use_continuation<1>>("caml_continuation_use", while_recording);
  wrap<&use_continuation<2>>("caml_continuation_use_and_update_handler_noexc", while_recording);
  watch_domains();

  wrap<&statistics>("caml_gc_stat");
  wrap<&register_plugins>("caml_register_dyn_globals");
  if (find_symbol("caml_compact_heap") != nullptr) {
    compactions = Symbol{"caml_compactions_count"};
    wrap<&compact>("caml_compact_heap");
  }
}

}  // namespace gcsim::record::ocaml::v5

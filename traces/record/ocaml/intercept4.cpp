// The runtime raises OCaml exceptions by cutting the stack, so no wrapper here may hold an object
// with a destructor while it calls the original.
#include "traces/record/ocaml/intercept4.hpp"

#include <cstdlib>
#include <utility>

#include "traces/record/guest/guarded.hpp"
#include "traces/record/ocaml/recorder4.hpp"

namespace gcsim::record::ocaml {
namespace {

// Never destroyed: the program may still collect while the process exits.
const Runtime4* runtime = nullptr;
Guarded<Recorder4> guarded;
Runtime4::Allocator real_allocator = nullptr;

bool recording() { return guarded.part != nullptr; }

template <void (Recorder4::*Step)()>
void step() {
  guarded.keeping_errno([](Recorder4& it) { (it.*Step)(); });
}

void minor_collection_ends() {
  step<&Recorder4::minor_collection_ends>();
  if (!recording()) Recorder4::release_nursery(*runtime);
}

// Ends the epoch here, keeping `live` alive. Only for callers that are allowed to collect.
Value boundary(Value live = unit) {
  if (!recording()) return live;
  DomainState4& state = runtime->state();
  LocalRoots frame{state.local_roots, 1, 1, {&live}};
  state.local_roots = &frame;
  if (runtime->nursery_is_empty()) {
    step<&Recorder4::end_epoch_without_collection>();
  } else {
    runtime->minor_collection();
  }
  state.local_roots = frame.next;
  return live;
}

void note(EventKind kind, Value object = unit, std::uint64_t amount = 0) {
  guarded([&](Recorder4& it) { it.builder().note_event({kind, {}, amount}, object); });
}

// Allocation

Value* allocate(std::size_t fields) {
  Value* header = real_allocator(fields);
  if (header != nullptr) guarded([&](Recorder4& it) { it.block_allocated(header, fields); });
  return header;
}

// Array.make collects first if it has to fill a large array with a young value.
Value make_vector(Value length, Value initial) {
  if (recording() && to_integer(length) > static_cast<std::intptr_t>(max_young_fields) &&
      (guarded.part->builder().is_young(initial) || guarded.part->builder().has_id(initial)) &&
      tag(header_of(initial)) != Tag::boxed_float) {
    note(EventKind::array_fill, initial);
    initial = boundary(initial);
  }
  return original<&make_vector>(length, initial);
}

struct CustomOperations {
  const char* identifier;
  void (*finalise)(Value);
};

Value custom_block(Value block, const CustomOperations* operations, EventKind kind,
                   std::uint64_t amount, std::uint64_t limit) {
  if (amount == 0 && operations->finalise == nullptr) return block;
  bool urgent = false;
  guarded([&](Recorder4& it) { urgent = it.custom_block_allocated(block, kind, amount, limit); });
  return urgent ? boundary(block) : block;
}

Value alloc_custom(CustomOperations* operations, std::size_t size, std::size_t amount,
                   std::size_t limit) {
  const Value block = original<&alloc_custom>(operations, size, amount, limit);
  return custom_block(block, operations, EventKind::resource, amount, limit);
}

Value alloc_custom_mem(CustomOperations* operations, std::size_t size, std::size_t bytes) {
  const Value block = original<&alloc_custom_mem>(operations, size, bytes);
  return custom_block(block, operations, EventKind::off_heap, bytes, 0);
}

// Writes

void note_store(Value* field, Value value) {
  guarded([&](Recorder4& it) {
    if (it.builder().matters(field, value)) it.field_will_change(field, value);
  });
}

void modify(Value* field, Value value) {
  if (recording()) guarded.part->builder().count_barrier();
  note_store(field, value);
  original<&modify>(field, value);
}

void initialize(Value* field, Value value) {
  note_store(field, value);
  original<&initialize>(field, value);
}

Value array_fill(Value array, Value offset, Value length, Value value) {
  if (tag(header_of(array)) < Tag::first_opaque) {
    Value* first = fields(array) + to_integer(offset);
    for (Value* field = first; field < first + to_integer(length); ++field) {
      if (*field != value) note_store(field, value);
    }
  }
  return original<&array_fill>(array, offset, length, value);
}

// Weak writes. The functions of weak.c call or inline one another as the compiler chose, so each
// is wrapped, and a write may be noted twice. `Index` reads an offset: from OCaml, or from C.

using Index = std::intptr_t (*)(Value);
constexpr std::intptr_t c_index(Value n) { return static_cast<std::intptr_t>(n); }

// The collector clears the data along with a dead key, so every write takes a look at it.
void note_weak(Value ephemeron, std::intptr_t first_key, std::intptr_t keys) {
  guarded([&](Recorder4& it) {
    Value* first = fields(ephemeron) + ephemeron_first_key + first_key;
    for (Value* key = first; key < first + keys; ++key) it.builder().note_weak_store(key);
    it.builder().note_weak_store(fields(ephemeron) + ephemeron_data);
  });
}

// The unsetting functions take no third argument, and ignore the register that is passed on.
template <Index Read, int Copy>
Value set_key(Value ephemeron, Value index, Value key) {
  note_weak(ephemeron, Read(index), 1);
  return original<&set_key<Read, Copy>>(ephemeron, index, key);
}

template <Index Read, int Copy>
Value blit_keys(Value from, Value from_index, Value to, Value to_index, Value length) {
  note_weak(to, Read(to_index), Read(length));
  return original<&blit_keys<Read, Copy>>(from, from_index, to, to_index, length);
}

template <int Destination, int Copy>
Value set_data(Value first, Value second) {
  note_weak(Destination == 0 ? first : second, 0, 0);
  return original<&set_data<Destination, Copy>>(first, second);
}

void wrap_weak_writes() {
  wrap<&set_key<to_integer, 0>>("caml_weak_set");
  wrap<&set_key<to_integer, 1>>("caml_ephe_set_key");
  wrap<&set_key<to_integer, 2>>("caml_ephe_unset_key");
  wrap<&set_key<c_index, 0>>("caml_ephemeron_set_key");
  wrap<&set_key<c_index, 1>>("caml_ephemeron_unset_key");
  wrap<&blit_keys<to_integer, 0>>("caml_weak_blit");
  wrap<&blit_keys<to_integer, 1>>("caml_ephe_blit_key");
  wrap<&blit_keys<c_index, 0>>("caml_ephemeron_blit_key");
  wrap<&set_data<0, 0>>("caml_ephe_set_data");
  wrap<&set_data<0, 1>>("caml_ephe_unset_data");
  wrap<&set_data<0, 2>>("caml_ephemeron_set_data");
  wrap<&set_data<0, 3>>("caml_ephemeron_unset_data");
  wrap<&set_data<1, 0>>("caml_ephe_blit_data");
  wrap<&set_data<1, 1>>("caml_ephemeron_blit_data");
}

// The Gc module, and Dynlink

template <EventKind Request>
Value collect(Value argument) {
  note(Request, unit, Request == EventKind::slice ? to_integer(argument) : 0);
  boundary();
  return original<&collect<Request>>(argument);
}

Value set(Value control) {
  guarded([&](Recorder4& it) { it.settings_will_change(control); });
  return original<&set>(boundary(control));
}

void set_minor_heap_size(std::size_t bytes) {
  original<&set_minor_heap_size>(bytes);
  step<&Recorder4::nursery_replaced>();
}

Value register_finaliser(Value function, Value object) {
  const Value result = original<&register_finaliser>(function, object);
  note(EventKind::finaliser, object);
  return result;
}

void finish_major_cycle() {
  step<&Recorder4::major_work_begins>();
  original<&finish_major_cycle>();
  step<&Recorder4::major_work_ends>();
}

// Addresses identify blocks, so nothing may move.
void compact(std::intptr_t policy) {
  if (!recording()) return original<&compact>(policy);
  ++runtime->state().stat_compactions;
}

void compact_maybe(double overhead) {
  if (!recording()) original<&compact_maybe>(overhead);
}

void register_plugin(Value* blocks) {
  guarded([&](Recorder4& it) { it.plugin_loaded(blocks); });
  original<&register_plugin>(blocks);
}

void start(const SettingValues4& settings) {
  guarded.start([&] { return new Recorder4(*guarded.guest, *runtime, settings); });
  if (!recording()) return;
  real_allocator = std::exchange(*runtime->allocator, allocate);
  *runtime->minor_begin_hook = step<&Recorder4::minor_collection_begins>;
  *runtime->minor_end_hook = minor_collection_ends;
  *runtime->slice_begin_hook = step<&Recorder4::slice_begins>;
  *runtime->slice_end_hook = step<&Recorder4::slice_ends>;
  std::atexit(step<&Recorder4::program_exits>);
}

}  // namespace

void record_ocaml4(Guest& guest) {
  guarded.guest = &guest;
  runtime = new Runtime4;
  if (find_symbol("caml_make_vect") != nullptr) {  // array.o is linked only if it is used
    wrap<&make_vector>("caml_make_vect");
    wrap<&array_fill>("caml_array_fill");
  }
  wrap<&alloc_custom>("caml_alloc_custom");
  wrap<&alloc_custom_mem>("caml_alloc_custom_mem");
  wrap<&modify>("caml_modify");
  wrap<&initialize>("caml_initialize");
  wrap_weak_writes();
  wrap<&collect<EventKind::minor>>("caml_gc_minor");
  wrap<&collect<EventKind::slice>>("caml_gc_major_slice");
  wrap<&collect<EventKind::major>>("caml_gc_major");
  wrap<&collect<EventKind::full_major>>("caml_gc_full_major");
  wrap<&collect<EventKind::compact>>("caml_gc_compaction");
  wrap<&set>("caml_gc_set");
  wrap<&set_minor_heap_size>("caml_set_minor_heap_size");
  wrap<&register_finaliser>("caml_final_register");
  wrap<&finish_major_cycle>("caml_finish_major_cycle");
  wrap<&compact>("caml_compact_heap");
  wrap<&compact_maybe>("caml_compact_heap_maybe");
  wrap<&register_plugin>("caml_register_dyn_global");
  pthread_atfork(nullptr, nullptr, [] { guarded.part = nullptr; });
  watch_startup4(nullptr, start);
}

}  // namespace gcsim::record::ocaml

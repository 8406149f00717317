#include "runtimes/ocaml/guest/intercept.hpp"

#include <pthread.h>

#include <algorithm>

#include "runtimes/ocaml/guest/self_tuning.hpp"
#include "runtimes/ocaml/guest/shown_statistics.hpp"

namespace gcsim::record::ocaml {
namespace {

Runtime* runtime = nullptr;

void minor_collection_ends() {
  step<&Recorder::minor_collection_ends>();
  if (!recording()) runtime->release_nursery();
}

Value across_boundary(Value live) {
  boundary({&live, 1});
  return live;
}

void note(EventKind kind, Value object, std::uint64_t amount = 0) {
  recorder([&](Recorder& it) { it.builder().note_event({kind, {}, amount}, object); });
}

// Allocation

// Array.make collects first if it has to fill a large array with a young value.
template <int Copy>
Value make_vector(Value length, Value initial) {
  if (recording() && to_integer(length) > static_cast<std::intptr_t>(max_young_fields) &&
      (recorder.part->builder().is_young(initial) || recorder.part->builder().has_id(initial)) &&
      tag(header_of(initial)) != Tag::boxed_float) {
    note(EventKind::array_fill, initial);
    initial = across_boundary(initial);
  }
  return original<&make_vector<Copy>>(length, initial);
}

constexpr std::uint64_t channel_bytes = 65536;

struct CustomOperations {
  const char* identifier;
  void (*finalise)(Value);
};

Value custom_block(Value block, const CustomOperations* operations, EventKind kind,
                   std::uint64_t amount, std::uint64_t limit) {
  if (amount == 0 && operations->finalise == nullptr) return block;
  bool urgent = false;
  recorder([&](Recorder& it) {
    // Versions differ on whether a channel's buffer counts, so the model decides.
    const bool channel =
        operations->identifier != nullptr && std::string_view(operations->identifier) == "_chan";
    urgent = it.custom_block_allocated(
        block,
        channel ? Event{EventKind::off_heap, {}, std::max(amount, channel_bytes), 0, channel_name}
                : Event{kind, {}, amount, limit});
  });
  return urgent ? across_boundary(block) : block;
}

Value alloc_custom(CustomOperations* operations, std::size_t size, std::size_t amount,
                   std::size_t limit) {
  const Value block = original<&alloc_custom>(operations, size, amount, limit);
  return custom_block(block, operations, EventKind::resource, amount, limit);
}

std::size_t latest_off_heap = 0;

Value alloc_custom_mem(CustomOperations* operations, std::size_t size, std::size_t bytes) {
  const Value block = original<&alloc_custom_mem>(operations, size, bytes);
  latest_off_heap = bytes;
  return custom_block(block, operations, EventKind::off_heap, bytes, 0);
}

// Without `data`, it takes memory of its own, whose address follows the block's operations.
Value alloc_bigarray(int flags, int rank, void* data, std::intptr_t* dimensions) {
  const Value block = original<&alloc_bigarray>(flags, rank, data, dimensions);
  if (data != nullptr) return block;
  recorder.keeping_errno(
      [&](Recorder& it) { it.buffers().add_off_heap(fields(fields(block)[1]), latest_off_heap); });
  return block;
}

// Writes

void modify(Value* field, Value value) {
  if (recording()) recorder.part->builder().count_barrier();
  note_store(field, value);
  original<&modify>(field, value);
}

void initialize(Value* field, Value value) {
  note_store(field, value);
  original<&initialize>(field, value);
}

Value array_fill(Value array, Value offset, Value length, Value value) {
  if (recording() && tag(header_of(array)) < Tag::first_opaque) {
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
// OCaml 5 checks the bounds only after this.
void note_weak(Value ephemeron, std::intptr_t first_key, std::intptr_t keys) {
  recorder([&](Recorder& it) {
    const auto length =
        static_cast<std::intptr_t>(field_count(header_of(ephemeron)) - ephemeron_first_key);
    if (first_key < 0 || keys > length - first_key) return;
    Value* first = fields(ephemeron) + ephemeron_first_key + first_key;
    for (Value* key = first; key < first + keys; ++key) it.builder().note_weak_store(key);
    it.builder().note_weak_store(fields(ephemeron) + ephemeron_data);
  });
}

// The unsetting functions take no third argument, and ignore the register that is passed on.
template <Index Read, int Copy>
Value set_key(Value ephemeron, Value index, Value key) {
  note_weak(ephemeron, Read(index), 1);
  if (recording()) recorder.part->weak_key_set();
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

// The collector keeps what the program reads.
template <int Copy>
Value get_weak(Value ephemeron, Value index) {
  const Value option = original<&get_weak<Copy>>(ephemeron, index);
  if (is_block(option)) recorder([&](Recorder& it) { it.weak_slot_read(fields(option)[0]); });
  return option;
}

void wrap_weak_slots() {
  wrap<&get_weak<0>>("caml_weak_get");
  wrap<&get_weak<1>>("caml_ephe_get_key");
  wrap<&set_key<to_integer, 0>>("caml_weak_set");
  wrap<&set_key<to_integer, 1>>("caml_ephe_set_key");
  wrap<&set_key<to_integer, 2>>("caml_ephe_unset_key");
  wrap_if_present<&set_key<c_index, 0>>("caml_ephemeron_set_key");
  wrap_if_present<&set_key<c_index, 1>>("caml_ephemeron_unset_key");
  wrap<&blit_keys<to_integer, 0>>("caml_weak_blit");
  wrap<&blit_keys<to_integer, 1>>("caml_ephe_blit_key");
  wrap_if_present<&blit_keys<c_index, 0>>("caml_ephemeron_blit_key");
  wrap<&set_data<0, 0>>("caml_ephe_set_data");
  wrap<&set_data<0, 1>>("caml_ephe_unset_data");
  wrap_if_present<&set_data<0, 2>>("caml_ephemeron_set_data");
  wrap_if_present<&set_data<0, 3>>("caml_ephemeron_unset_data");
  wrap<&set_data<1, 0>>("caml_ephe_blit_data");
  wrap_if_present<&set_data<1, 1>>("caml_ephemeron_blit_data");
}

// The Gc module

template <EventKind Request>
Value collect(Value argument) {
  if (Request >= EventKind::major) step<&Recorder::program_gives_order>();
  request(Request, Request == EventKind::slice ? to_integer(argument) : 0);
  return original<&collect<Request>>(argument);
}

Value quick_statistics(Value argument) {
  return read_statistics(original<&quick_statistics>, argument);
}

Value counters(Value argument) {
  const Value result = original<&counters>(argument);
  recorder.keeping_errno([&](Recorder& it) {
    if (it.plain_heap().known) show_counters(result, it.plain_heap());
  });
  return result;
}

Value set(Value control) {
  recorder([&](Recorder& it) {
    note_gc_set(recorder.guest->channel().farewell);
    it.settings_will_change(control);
  });
  return original<&set>(across_boundary(control));
}

void set_minor_heap_size(std::size_t size) {
  original<&set_minor_heap_size>(size);
  step<&Recorder::nursery_replaced>();
}

Value register_finaliser(Value function, Value object) {
  const Value result = original<&register_finaliser>(function, object);
  note(EventKind::finaliser, object);
  recorder([](Recorder& it) { it.pace().note_finaliser(); });
  return result;
}

Value register_last_finaliser(Value function, Value object) {
  recorder([](Recorder& it) { it.pace().note_finaliser(); });
  return original<&register_last_finaliser>(function, object);
}

void adjust_speed(std::size_t amount, std::size_t limit) {
  recorder([&](Recorder& it) {
    const double share = static_cast<double>(amount) / std::max(static_cast<double>(limit), 1.0);
    it.pace().add_pressure(std::min(share, 1.0));
  });
  original<&adjust_speed>(amount, limit);
}

void start(const Settings& settings) {
  recorder.start([&] { return new Recorder(*recorder.guest, *runtime, settings); });
  if (!recording()) return;
  *runtime->minor_begin_hook = step<&Recorder::minor_collection_begins>;
  *runtime->minor_end_hook = minor_collection_ends;
  on_phase_mark = [](const char* name) {
    recorder.keeping_errno([&](Recorder& it) { it.phase_marked(name); });
  };
}

}  // namespace

void boundary(std::span<Value> live) {
  if (!recording()) return;
  LocalRoots*& roots = runtime->local_roots();
  LocalRoots frame{roots, 1, std::ssize(live), {live.data()}};
  roots = &frame;
  if (runtime->used_nursery().empty()) {
    step<&Recorder::end_epoch_without_collection>();
  } else {
    runtime->minor_collection();
  }
  roots = frame.next;
}

void request(EventKind kind, std::uint64_t amount) {
  note(kind, unit, amount);
  boundary({});
  step<&Recorder::request_sent>();
}

Value read_statistics(Value (*primitive)(Value), Value argument) {
  if (recording() && recorder.part->has_grown_unseen()) boundary({});
  const Value result = primitive(argument);
  recorder.keeping_errno([&](Recorder& it) {
    it.program_reads_heap_size();
    if (it.plain_heap().known) show_statistics(result, it.plain_heap(), it.just_collected());
  });
  return result;
}

void major_slice(std::intptr_t work) {
  const bool replaced =
      recording() && (work == automatic_slice || recorder.part->plain_heap().known);
  replaced ? step<&Recorder::slice>() : original<&major_slice>(work);
}

void finish_major_cycle(int compact) {
  step<&Recorder::major_work_begins>();
  original<&finish_major_cycle>(compact);
  step<&Recorder::forced_cycle_ends>();
}

void stop_recording(const char* cause) {
  recorder([&](Recorder& /*recorder*/) { throw Failure(cause); });
  runtime->release_nursery();
}

void record(Guest& guest, Runtime& found) {
  recorder.guest = &guest;
  runtime = &found;
  // array.o is linked only if it is used.
  wrap_if_present<&make_vector<0>>("caml_make_vect");
  wrap_if_present<&make_vector<1>>("caml_array_make");
  wrap_if_present<&array_fill>("caml_array_fill");
  wrap<&alloc_custom>("caml_alloc_custom");
  wrap<&alloc_custom_mem>("caml_alloc_custom_mem");
  wrap_if_present<&alloc_bigarray>("caml_ba_alloc");
  wrap<&modify>("caml_modify");
  wrap<&initialize>("caml_initialize");
  wrap_weak_slots();
  wrap<&collect<EventKind::minor>>("caml_gc_minor");
  wrap<&collect<EventKind::slice>>("caml_gc_major_slice");
  wrap<&collect<EventKind::major>>("caml_gc_major");
  wrap<&collect<EventKind::full_major>>("caml_gc_full_major");
  wrap<&collect<EventKind::compact>>("caml_gc_compaction");
  wrap<&quick_statistics>("caml_gc_quick_stat");
  wrap<&counters>("caml_gc_counters");
  wrap<&set>("caml_gc_set");
  wrap<&set_minor_heap_size>("caml_set_minor_heap_size");
  wrap<&register_finaliser>("caml_final_register");
  wrap<&register_last_finaliser>("caml_final_register_called_without_value");
  wrap<&adjust_speed>("caml_adjust_gc_speed");
  wrap<&major_slice>("caml_major_collection_slice");
  wrap<&finish_major_cycle>("caml_finish_major_cycle");
  watch_self_tuning(guest.channel().farewell);
  borrow_memprof(found);
  runtime->intercept();
  pthread_atfork(nullptr, nullptr, [] { recorder.part = nullptr; });
  Runtime::watch_exit([] {
    step<&Recorder::program_exits>();
    recorder.part = nullptr;
  });
  runtime->watch_startup(guest.session(), start);
}

}  // namespace gcsim::record::ocaml

// The wrappers that see the program allocate and write. See intercept.hpp for what a wrapper may
// not do.
#include "runtimes/ocaml/guest/hooks/intercept.hpp"

namespace gcsim::record::ocaml {
namespace {

// Allocation

// Array.make collects first if it has to fill a large array with a young value.
template <int Copy>
Value make_vector(Value length, Value initial) {
  bool may_be_young = false;
  recorder([&](Recorder& it) {
    may_be_young = to_integer(length) > static_cast<std::intptr_t>(max_young_fields) &&
                   (it.builder().is_young(initial) || it.builder().has_id(initial));
  });
  if (may_be_young && tag(header_of(initial)) != Tag::boxed_float) {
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
  on_shared([&](Recorder& it) {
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

thread_local std::size_t latest_off_heap = 0;

Value alloc_custom_mem(CustomOperations* operations, std::size_t size, std::size_t bytes) {
  const Value block = original<&alloc_custom_mem>(operations, size, bytes);
  latest_off_heap = bytes;
  return custom_block(block, operations, EventKind::off_heap, bytes, 0);
}

const int* element_sizes = nullptr;  // by the kind of bigarray

// Without `data`, it takes memory of its own, whose address follows the block's operations.
Value alloc_bigarray(int flags, int rank, void* data, std::intptr_t* dimensions) {
  if (data == nullptr) {
    double bytes = element_sizes == nullptr ? 16 : element_sizes[flags & 0xff];
    for (const std::intptr_t length : std::span(dimensions, rank))
      bytes *= static_cast<double>(length);
    expect_allocation(Bytes{static_cast<std::uint64_t>(std::clamp(bytes, 0.0, 0x1p60))});
  }
  const Value block = original<&alloc_bigarray>(flags, rank, data, dimensions);
  if (data != nullptr) return block;
  on_shared(
      [&](Recorder& it) { it.buffers().add_off_heap(fields(fields(block)[1]), latest_off_heap); });
  return block;
}

// Writes

void modify(Value* field, Value value) {
  note_store(field, value, 1);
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
  on_own([&](Recorder& /*recorder*/, Domain& own) {
    const auto length =
        static_cast<std::intptr_t>(field_count(header_of(ephemeron)) - ephemeron_first_key);
    if (first_key < 0 || keys > length - first_key) return;
    Value* first = fields(ephemeron) + ephemeron_first_key + first_key;
    for (Value* key = first; key < first + keys; ++key) own.writes.add(key, false, true);
    own.writes.add(fields(ephemeron) + ephemeron_data, false, true);
  });
}

// The unsetting functions take no third argument, and ignore the register that is passed on.
template <Index Read, int Copy>
Value set_key(Value ephemeron, Value index, Value key) {
  note_weak(ephemeron, Read(index), 1);
  recorder([](Recorder& it) { it.weak_key_set(); });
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
  if (is_block(option))
    on_shared([&](Recorder& it) { it.roots().weak_slot_read(fields(option)[0]); });
  return option;
}

// Some versions take a block before the size.
void alloc_dependent(Value first, Value second) {
  recorder([](Recorder& it) { it.dependent_memory_allocated(); });
  original<&alloc_dependent>(first, second);
}

void wrap_weak_slots() {
  wrap<&get_weak<0>>("caml_weak_get", while_recording);
  wrap<&get_weak<1>>("caml_ephe_get_key", while_recording);
  wrap<&set_key<to_integer, 0>>("caml_weak_set", while_recording);
  wrap<&set_key<to_integer, 1>>("caml_ephe_set_key", while_recording);
  wrap<&set_key<to_integer, 2>>("caml_ephe_unset_key", while_recording);
  wrap_if_present<&set_key<c_index, 0>>("caml_ephemeron_set_key", while_recording);
  wrap_if_present<&set_key<c_index, 1>>("caml_ephemeron_unset_key", while_recording);
  wrap<&blit_keys<to_integer, 0>>("caml_weak_blit", while_recording);
  wrap<&blit_keys<to_integer, 1>>("caml_ephe_blit_key", while_recording);
  wrap_if_present<&blit_keys<c_index, 0>>("caml_ephemeron_blit_key", while_recording);
  wrap<&set_data<0, 0>>("caml_ephe_set_data", while_recording);
  wrap<&set_data<0, 1>>("caml_ephe_unset_data", while_recording);
  wrap_if_present<&set_data<0, 2>>("caml_ephemeron_set_data", while_recording);
  wrap_if_present<&set_data<0, 3>>("caml_ephemeron_unset_data", while_recording);
  wrap<&set_data<1, 0>>("caml_ephe_blit_data", while_recording);
  wrap_if_present<&set_data<1, 1>>("caml_ephemeron_blit_data", while_recording);
}

}  // namespace

void intercept_mutator() {
  element_sizes = Symbol{"caml_ba_element_size", false};
  // array.o is linked only if it is used.
  wrap_if_present<&make_vector<0>>("caml_make_vect", while_recording);
  wrap_if_present<&make_vector<1>>("caml_array_make", while_recording);
  wrap_if_present<&array_fill>("caml_array_fill", while_recording);
  wrap<&alloc_custom>("caml_alloc_custom", while_recording);
  wrap<&alloc_custom_mem>("caml_alloc_custom_mem", while_recording);
  wrap_if_present<&alloc_bigarray>("caml_ba_alloc", while_recording);
  wrap_if_present<&alloc_dependent>("caml_alloc_dependent_memory", while_recording);
  wrap<&modify>("caml_modify", while_recording);
  wrap<&initialize>("caml_initialize", while_recording);
  wrap_weak_slots();
}

}  // namespace gcsim::record::ocaml

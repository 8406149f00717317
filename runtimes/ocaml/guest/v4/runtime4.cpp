#include "runtimes/ocaml/guest/v4/runtime4.hpp"

#include <algorithm>
#include <utility>

#include "runtimes/ocaml/guest/hooks/intercept.hpp"
#include "traces/record/guest/memory_use.hpp"

namespace gcsim::record::ocaml {
namespace {

// runtime/caml/domain_state.tbl, which is the same in both versions up to here.
struct DomainState {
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
  std::int64_t stat_minor_collections;
  std::int64_t stat_major_collections;
  std::uint64_t stat_heap_wsz;
  std::uint64_t stat_top_heap_wsz;
  std::int64_t stat_compactions;
};

using Allocator = Value* (*)(std::size_t fields);
using RootAction = void (*)(Value, Value*);
using RootScanner = void (*)(RootAction);

DomainState** state_pointer = nullptr;
DomainState& state() { return **state_pointer; }

const Session* session = nullptr;
void (*started)(const Settings&) = nullptr;

void init_gc(Value s, Value h, Value i, Value o, Value big_o, Value w, Value big_m, Value m,
             Value n, Value a) {
  const Settings all = pinned({{"s", 0, s, 4096, 1 << 28, 512},
                               {"h", -1, h},
                               {"i", 1, i},
                               {"o", 2, o, 1},
                               {"O", 4, big_o},
                               {"w", 7, w, 1, 50},
                               {"M", 8, big_m, 1},
                               {"m", 9, m, 1},
                               {"n", 10, n},
                               {"a", 6, a, 0, 2}},
                              *session);
  std::array<Value, 10> values{};
  std::ranges::transform(all, values.begin(), &Setting::value);
  std::apply(original<&init_gc>, values);
  started(normalised(all));
}

std::vector<Value>* scanned = nullptr;

void collect_root(Value value, Value* /*root*/) {
  if (is_block(value)) scanned->push_back(value);
}

Allocator real_allocator = nullptr;

Value* allocate(std::size_t fields) {
  Value* header = real_allocator(fields);
  if (header == nullptr) return header;
  on_own([&](Recorder& it, Domain& own) {
    if (state().in_minor_collection != 0) return own.promoted(header, fields);
    it.block_allocated(own, header, fields, false);
  });
  return header;
}

// Addresses identify blocks, so nothing may move.
void compact(std::intptr_t policy) {
  if (!recording()) return original<&compact>(policy);
  ++state().stat_compactions;
}

void compact_maybe(double overhead) {
  if (!recording()) original<&compact_maybe>(overhead);
}

Value walked_statistics(Value argument) {
  return read_statistics(original<&walked_statistics>, argument);
}

void register_plugin(Value* blocks) {
  note_plugin(blocks);
  original<&register_plugin>(blocks);
}

class Runtime4 final : public Runtime {
 public:
  Runtime4() { state_pointer = Symbol{"Caml_state"}; }

  [[nodiscard]] std::string name() const override { return is_4_14_ ? "ocaml-4.14" : "ocaml-4.13"; }

  void watch_startup(const Session& wanted, void (*then)(const Settings&)) override {
    session = &wanted;
    started = then;
    wrap<&init_gc>("caml_init_gc");
  }

  void count(Sample& sample) const override {
    const DomainState& it = state();
    sample[Flow::young_words] = young_words();
    sample[Flow::promoted_words] = std::int64_t(it.stat_promoted_words);
    sample[Flow::direct_words] =
        std::int64_t(it.stat_major_words - it.stat_promoted_words) + *allocated_words_;
    sample[Flow::minor_collections] = it.stat_minor_collections;
    sample[Flow::major_collections] = it.stat_major_collections;
    sample[Flow::compactions] = it.stat_compactions;
    sample.heap_words = it.stat_heap_wsz;
    sample.peak_heap_words = it.stat_top_heap_wsz;
  }

  [[nodiscard]] std::uint64_t domain() const override { return 0; }
  [[nodiscard]] std::uint64_t young_words() const override {
    return static_cast<std::uint64_t>(state().stat_minor_words) + used_nursery().size();
  }

  void intercept() override {
    wrap<&walked_statistics>("caml_gc_stat");
    wrap<&compact>("caml_compact_heap");
    wrap<&compact_maybe>("caml_compact_heap_maybe");
    wrap<&register_plugin>("caml_register_dyn_global");
  }

  void prepare_recording() override {
    const DomainState& it = state();
    if (it.young_ptr != it.young_end || it.young_alloc_end != it.young_end ||
        it.young_start + it.minor_heap_wsz != it.young_end || it.stat_heap_wsz == 0 ||
        it.stat_heap_wsz != it.stat_top_heap_wsz) {
      throw Failure("self-check: the runtime's state is not laid out as in OCaml 4.13 and 4.14");
    }
  }

  // The program may have changed its allocation policy before.
  void watch_allocation(bool on) override {
    if (on) real_allocator = std::exchange(*allocator_, allocate);
    if (!on && *allocator_ == allocate) *allocator_ = real_allocator;
  }

  [[nodiscard]] AddressRange nursery() const override {
    return {state().young_start, state().young_end};
  }
  [[nodiscard]] std::span<const Value> used_nursery() const override {
    return {state().young_ptr, state().young_alloc_end};
  }

  void limit_nursery(std::size_t words) override {
    DomainState& it = state();
    Value* start = it.young_alloc_end - std::min<std::size_t>(words, it.minor_heap_wsz);
    it.young_alloc_start = it.young_alloc_mid = it.young_trigger = start;
    renew_memprof_sample_();
    update_young_limit_();
  }

  void release_nursery() override {
    DomainState& it = state();
    if (it.young_alloc_mid != it.young_alloc_start) return;
    it.young_alloc_start = it.young_trigger = it.young_start;
    it.young_alloc_mid = it.young_start + it.minor_heap_wsz / 2;
    renew_memprof_sample_();
  }

  void request_slice() override { state().requested_major_slice = 1; }
  // Switching allocator would need a compaction. The runtime is told that it is done already.
  void settings_will_change(const Settings& wanted) override {
    *allocation_policy_ = wanted.back().value;
  }

  void skip_slice() override {
    state().stat_major_words += static_cast<double>(std::exchange(*allocated_words_, 0));
    *resources_ = 0;
  }
  [[nodiscard]] bool can_begin_cycle() const override { return used_nursery().empty(); }
  void begin_cycle() override {
    constexpr int idle = 3;
    if (*phase_ == idle) original<&major_slice>(automatic_slice);
  }
  std::uint64_t finish_cycle(std::uint64_t /*fresh*/) override {
    original<&finish_major_cycle>(0);
    return state().stat_heap_wsz - *free_words_;
  }

  [[nodiscard]] Value newest_ephemeron() const override { return *ephemerons_; }
  [[nodiscard]] bool clears_young_weak_slots() const override { return true; }
  [[nodiscard]] bool defers_collections() const override { return false; }
  [[nodiscard]] bool has_ephemerons() const override { return *ephemerons_ != 0; }
  void list_ephemerons(std::vector<Value>& blocks) const override {
    for (Value it = *ephemerons_; it != 0; it = fields(it)[0]) blocks.push_back(it);
  }

  LocalRoots*& local_roots() override { return state().local_roots; }

  void scan_c_globals(std::vector<Value>& roots) const override {
    scanned = &roots;
    scan_c_globals_(collect_root);
  }

  void scan_finalisers(std::vector<Value>& roots) const override {
    scanned = &roots;
    scan_finalisers_(collect_root);
  }

  void scan_native_roots(std::vector<Value>& roots) const override {
    scanned = &roots;
    for (const RootScanner scan : {scan_memprof_, *scan_hook_}) {
      if (scan != nullptr) scan(collect_root);
    }
    scan_frames_(collect_root, nullptr, 0, nullptr, state().local_roots);
  }

  void scan_stack(std::vector<Value>& roots) const override {
    scanned = &roots;
    const DomainState& it = state();
    scan_frames_(collect_root, it.bottom_of_stack, it.last_return_address, it.gc_regs, nullptr);
  }

  // A callback on a thread that the runtime did not start has no meaningful top.
  [[nodiscard]] Bytes stack_depth() const override {
    const Bytes depth{static_cast<std::uint64_t>(state().top_of_stack - state().bottom_of_stack)};
    return depth < max_epoch_allocation ? depth : Bytes{};
  }

  [[nodiscard]] Value* sample_trigger() const override { return sample_trigger_; }
  void renew_sample_trigger() override { renew_memprof_sample_(); }
  void update_limit() override { update_young_limit_(); }

  std::span<const Value> call_stack(std::size_t most, int block) override {
    const std::size_t depth = collect_stack_(&slots_, &slot_room_, most, block);
    return {slots_, depth};
  }

  // This version lets a pointer go anywhere outside the heap.
  [[nodiscard]] std::function<bool(Value)> heap_test() const override {
    return [all = chunks()](Value value) {
      const auto chunk = std::ranges::upper_bound(all, value, {}, &AddressRange::end);
      return chunk != all.end() && chunk->holds_block(value);
    };
  }

  [[nodiscard]] Bytes resident_major_heap() const override {
    Bytes resident;
    for (const AddressRange it : chunks())
      resident += resident_part(fields(it.start), it.end - it.start);
    return resident;
  }

 private:
  // In order of address. Each follows its heap_chunk_head (runtime/caml/major_gc.h), which 4.14
  // made a word longer.
  [[nodiscard]] std::vector<AddressRange> chunks() const {
    const int size_field = is_4_14_ ? -5 : -4;
    std::vector<AddressRange> all;
    for (Value chunk = *first_chunk_; chunk != 0; chunk = fields(chunk)[size_field + 1])
      all.emplace_back(fields(chunk), fields(chunk + fields(chunk)[size_field]));
    return all;
  }

  // The mark loop that came with 4.14 shares this flag with weak.c.
  bool is_4_14_ = find_symbol("caml_ephe_list_pure") != nullptr;

  Allocator* allocator_ = Symbol{"caml_fl_p_allocate"};
  std::int64_t* allocated_words_ = Symbol{"caml_allocated_words"};
  double* resources_ = Symbol{"caml_extra_heap_resources"};
  int* phase_ = Symbol{"caml_gc_phase"};
  std::uint64_t* free_words_ = Symbol{"caml_fl_cur_wsz"};
  std::uint64_t* allocation_policy_ = Symbol{"caml_allocation_policy"};
  Value* ephemerons_ = Symbol{"caml_ephe_list_head"};
  Value* first_chunk_ = Symbol{"caml_heap_start"};
  Hook update_young_limit_ = Symbol{"caml_update_young_limit"};
  Value* sample_trigger_ = Symbol{"caml_memprof_young_trigger"};
  std::size_t (*collect_stack_)(Value** slots, std::size_t* room, std::size_t most,
                                int block) = Symbol{"caml_collect_current_callstack"};
  Value* slots_ = nullptr;
  std::size_t slot_room_ = 0;
  Hook renew_memprof_sample_ = Symbol{"caml_memprof_renew_minor_sample"};

  void (*scan_frames_)(RootAction, char* bottom, Value return_address, Value* registers,
                       LocalRoots*) = Symbol{"caml_do_local_roots_nat"};
  RootScanner scan_c_globals_ = Symbol{"caml_scan_global_roots"};
  RootScanner scan_finalisers_ = Symbol{"caml_final_do_roots"};
  RootScanner scan_memprof_ = Symbol{"caml_memprof_do_roots"};
  RootScanner* scan_hook_ = Symbol{"caml_scan_roots_hook"};
};

}  // namespace

Runtime* make_runtime4() { return new Runtime4; }

}  // namespace gcsim::record::ocaml

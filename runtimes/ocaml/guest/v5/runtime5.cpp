#include "runtimes/ocaml/guest/v5/runtime5.hpp"

#include <unistd.h>

#include <cstdlib>
#include <utility>

#include "runtimes/ocaml/guest/hooks/intercept.hpp"
#include "runtimes/ocaml/guest/v5/ended_domains.hpp"
#include "runtimes/ocaml/guest/v5/state5.hpp"
#include "runtimes/ocaml/guest/v5/version5.hpp"

namespace gcsim::record::ocaml {
namespace {

using namespace v5;

using RootAction = void (*)(void* roots, Value, Value*);

void collect_root(void* roots, Value value, Value* /*root*/) {
  if (is_block(value) && value != 0) static_cast<std::vector<Value>*>(roots)->push_back(value);
}

// Its first field is its fiber's address plus one. That is null once it is resumed.
Fiber* fiber_of(Value continuation) {
  return reinterpret_cast<Fiber*>(fields(continuation)[0] - 1);
}

const Session* session = nullptr;

// The parameters' structure differs by version, and their syntax does not. So the parser alone is
// shown a longer OCAMLRUNPARAM.
void parse_parameters() {
  const char* own = std::getenv("OCAMLRUNPARAM");
  if (own == nullptr) own = std::getenv("CAMLRUNPARAM");
  std::string variable = std::string("OCAMLRUNPARAM=") + (own == nullptr ? "" : own);
  for (const PinnedSetting& pin : session->pinned) {
    const std::string name(pin.name.view());
    if (name.size() != 1 || std::string_view("soMmn").find(name) == std::string_view::npos)
      continue;
    variable += ',' + name + '=' + std::to_string(std::min<std::uint64_t>(pin.value, ~0U));
  }
  std::array<char*, 2> shown{variable.data(), nullptr};
  char** real = std::exchange(environ, shown.data());
  original<&parse_parameters>();
  environ = real;
}

thread_local char thread_anchor;

class Runtime5 final : public Runtime {
 public:
  [[nodiscard]] std::string name() const override { return name_of_version_5(); }

  void watch_startup(const Session& wanted, void (*then)(const Settings&)) override {
    session = &wanted;
    started_ = then;
    self_ = this;
    wrap<&parse_parameters>("caml_parse_ocamlrunparam");
    wrap<&init_shared_heap>("caml_init_shared_heap");
    if (name() == "ocaml-5.4" || name() == "ocaml-5.5") {
      ended_.emplace();
      wrap<&domain_ends>("caml_teardown_major_gc");
    }
    wrap<&init_signal_handling>("caml_init_signal_handling");
  }

  void count(Sample& sample) const override {
    DomainState* const real = std::exchange(current(), &own());
    Statistics it{};
    compute_statistics_(&it);
    if (ended_) ended_->add_to(it);
    const DomainState& state = *std::exchange(current(), real);
    const bool readable = ephemerons_field_ != 0;
    sample[Flow::young_words] = it.minor_words + (readable ? state.young_end - state.young_ptr : 0);
    sample[Flow::promoted_words] = it.promoted_words;
    sample[Flow::direct_words] = std::max<std::int64_t>(
        0, it.major_words - it.promoted_words + (readable ? state.allocated_words : 0));
    sample[Flow::minor_collections] = minor_collections_ == nullptr ? 0 : *minor_collections_;
    sample[Flow::major_collections] = *major_collections_;
    sample[Flow::compactions] = compactions_ == nullptr ? 0 : *compactions_;
    sample.heap_words = it.pool_words + it.large_words;
    sample.peak_heap_words = it.pool_max_words + it.large_max_words;
    // Those are sampled at minor collections, and there may have been none.
    if (sample.peak_heap_words == 0)
      sample.heap_words = sample.peak_heap_words = top_heap_words_(first_heap_);
  }

  [[nodiscard]] std::uint64_t domain() const override { return to_integer(domain_id_(unit)); }
  [[nodiscard]] std::uint64_t young_words() const override {
    return static_cast<std::uint64_t>(minor_words_());
  }

  [[nodiscard]] bool is_summoned() const override {
    return summoned_ != nullptr && summoned_() != 0;
  }

  void intercept() override { v5::intercept(); }

  void prepare_recording() override {
    if (ephemerons_field_ == 0 || (size_field_ = main_->find(*minor_heap_)) == 0)
      throw Failure("self-check: the runtime's state is not laid out as in OCaml 5.1 to 5.5");
    constexpr std::uint64_t usual_idling = 262'144;
    if (const std::uint64_t* it = Symbol{"caml_small_heap_limit", false};
        it != nullptr && *it != usual_idling)
      throw Failure(
          "the model has no Xsmall_heap_limit. Leave it out of OCAMLRUNPARAM, or use gcsim "
          "measure");
    nurseries_start_ = Symbol{"caml_minor_heaps_start"};
    nurseries_end_ = Symbol{"caml_minor_heaps_end"};
    for (const char* name :
         {"caml_global_roots", "caml_global_roots_young", "caml_global_roots_old"}) {
      c_globals_.push_back(Symbol{name});
    }
    reset_young_limit_ = Symbol{"caml_reset_young_limit"};
    request_slice_ = Symbol{"caml_request_major_slice"};
    finish_sweeping_ = Symbol{"caml_finish_sweeping"};
    sample_heap_ = Symbol{"caml_collect_heap_stats_sample"};
    scan_fibers_ = Symbol{"caml_scan_stack"};
    scan_locals_ = Symbol{"caml_do_local_roots"};
    scan_finalisers_ = Symbol{"caml_final_do_roots"};
    scan_hook_ = Symbol{"caml_scan_roots_hook"};
    // While Memprof is off, its trigger is at the nursery's start.
    if (set_memprof_trigger_ != nullptr && collect_stack_ != nullptr)
      trigger_field_ = main_->find(reinterpret_cast<Value>(main_->young_start));
  }

  [[nodiscard]] int participants() const override {
    return participants_ == nullptr ? 1 : participants_();
  }
  [[nodiscard]] std::uint64_t collection() const override { return *minor_collections_; }

  [[nodiscard]] AddressRange all_nurseries() const override {
    return {*nurseries_start_, *nurseries_end_};
  }
  [[nodiscard]] AddressRange nursery() const override { return {whole_start(), own().young_end}; }
  [[nodiscard]] std::span<const Value> used_nursery() const override {
    return {own().young_ptr, own().young_end};
  }

  // With the trigger at the start, there is no slice at half way.
  void limit_nursery(std::size_t words) override {
    move_start(own().young_end - std::min<std::size_t>(words, own().varying[size_field_]));
  }

  void release_nursery() override {
    if (own().young_start != whole_start()) move_start(whole_start());
  }

  void request_slice() override { request_slice_(0); }

  // The least that can be ordered. What is owed is never asked for.
  void skip_slice() override {
    with_balanced_books([] { original<&major_slice>(1); });
  }
  // What came after the cycle's snapshot is left for the next one, dead or alive.
  std::uint64_t finish_cycle(std::uint64_t fresh) override {
    with_balanced_books([] { original<&finish_major_cycle>(0); });
    finish_sweeping_();
    Statistics it{};
    sample_heap_(first_heap_, &it.pool_words);
    const std::uint64_t used = it.pool_live_words + it.large_words;
    return used - std::min(used, fresh);
  }

  [[nodiscard]] Value newest_ephemeron() const override { return ephemerons().live; }
  [[nodiscard]] bool clears_young_weak_slots() const override { return false; }
  [[nodiscard]] bool defers_collections() const override { return true; }
  [[nodiscard]] bool has_ephemerons() const override {
    return (ephemerons().live | ephemerons().todo) != 0;
  }
  void list_ephemerons(std::vector<Value>& blocks) const override {
    for (const Value list : {ephemerons().live, ephemerons().todo}) {
      for (Value it = list; it != 0; it = fields(it)[0]) blocks.push_back(it);
    }
  }

  void list_undecided_keys(std::vector<WeakSlot>& keys) const override {
    if (!since_5_4_) return;
    const MinorTables& tables = *own().minor_tables;
    for (const auto& [ephemeron, field, key] : std::span(tables.weak_begin, tables.weak_end)) {
      if (key != unit) keys.push_back({fields(ephemeron) + field, key});
    }
  }

  [[nodiscard]] bool is_ramping_up() const override {
    return since_5_4_ && own().varying[DomainState::ramping_up] % 2 == 1;
  }
  std::uint64_t take_resumed_words() override {
    return since_5_4_ ? std::exchange(own().varying[DomainState::resumed_words], 0) : 0;
  }

  LocalRoots*& local_roots() override { return *locals(); }

  // caml_scan_global_roots would also go through every module's fields.
  void scan_c_globals(std::vector<Value>& roots) const override {
    const std::scoped_lock lock(c_globals_lock);
    for (RootCell** list : c_globals_) {
      for (RootCell* cell = *list; cell != nullptr; cell = cell->next)
        collect_root(&roots, *cell->root, nullptr);
    }
  }

  void scan_finalisers(std::vector<Value>& roots) const override {
    scan_finalisers_(collect_root, 0, &roots, &own(), 0);
  }

  void scan_native_roots(std::vector<Value>& roots) const override {
    for (const Scanner scan : {scan_memprof_, *scan_hook_}) {
      if (scan != nullptr) scan(collect_root, 0, &roots, &own(), 0);
    }
    scan_locals_(collect_root, 0, &roots, *locals(), nullptr, nullptr);
  }

  void scan_stack(std::vector<Value>& roots) const override {
    scan_fibers_(collect_root, 0, &roots, own().current_stack, own().gc_regs);
  }

  void scan_continuation(Value continuation, std::vector<Value>& roots) const override {
    scan_fibers_(collect_root, 0, &roots, fiber_of(continuation), nullptr);
  }

  // A small stack lies in memory that malloc has used before. A large one gets fresh pages.
  [[nodiscard]] Bytes continuation_size(Value continuation) const override {
    constexpr Bytes mapped_from{128 << 10};
    Bytes total;
    for (const Fiber* it = fiber_of(continuation); it != nullptr; it = it->handler->parent) {
      const auto* top = reinterpret_cast<const char*>(it->handler + 1);
      const Bytes size(top - reinterpret_cast<const char*>(it));
      total += size < mapped_from ? size : Bytes(top - it->sp);
    }
    return total;
  }

  [[nodiscard]] Bytes stack_depth() const override {
    Bytes depth;
    for (const Fiber* it = own().current_stack; it != nullptr; it = it->handler->parent) {
      depth += Bytes(reinterpret_cast<char*>(it->handler) - it->sp);
    }
    return depth;
  }

  [[nodiscard]] Value* sample_trigger() const override {
    return trigger_field_ == 0 ? nullptr : &current()->varying[trigger_field_];
  }
  void renew_sample_trigger() override {
    set_memprof_trigger_(current());
    update_limit();
  }
  void update_limit() override { reset_young_limit_(current()); }

  std::span<const Value> call_stack(std::size_t most, int block) override {
    const std::size_t depth = collect_stack_(most, &slots_, &slot_room_, block);
    return {slots_, depth};
  }

  // Static data has the colour that is never marked.
  [[nodiscard]] std::function<bool(Value)> heap_test() const override {
    return [](Value value) { return (header_of(whole_block(value)) >> 8 & 3) != 3; };
  }

  // A pool is touched all over when it is made, and stays mapped.
  [[nodiscard]] Bytes resident_major_heap() const override {
    Sample sample{};
    count(sample);
    return to_bytes(Words{sample.peak_heap_words});
  }

 private:
  // The last argument, which the hook does not take, asks for strong roots only.
  using Scanner = void (*)(RootAction, int flags, void* roots, DomainState*, int weak);

  // At this overhead, the work that the runtime finds owing is about what the recorder has it do.
  // So it neither races nor idles if the recording stops.
  void with_balanced_books(Hook work) {
    const std::uint64_t real = std::exchange(*space_overhead, 150);
    work();
    *space_overhead = real;
  }

  static void* init_shared_heap() {
    void* heap = original<&init_shared_heap>();
    if (self_->first_heap_ == nullptr) self_->first_heap_ = heap;
    if (self_->ended_) self_->ended_->reused(*self_->current());
    return heap;
  }

  static void domain_ends() {
    original<&domain_ends>();
    try {
      self_->ended_->ended(*self_->current());
    } catch (const std::bad_alloc&) {
      return;  // the counts are then the runtime's own
    }
  }

  // The first domain has just been made, and this allocates its first block.
  static void init_signal_handling() {
    self_->main_ = self_->current();
    self_->ephemerons_field_ = self_->main_->find_ephemerons(*self_->minor_heap_);
    self_->started_({{"s", 0, *self_->minor_heap_, 257, 1 << 28, 512},
                     {"o", 2, *self_->space_overhead, 1},
                     {"M", 8, *self_->custom_major_ratio_, 1},
                     {"m", 9, *self_->custom_minor_ratio_, 1},
                     {"n", 10, *self_->custom_minor_max_}});
    original<&init_signal_handling>();
  }

  // The executable's thread-local variables lie at the same distance from ours in every thread.
  [[nodiscard]] DomainState*& current() const {
    return *reinterpret_cast<DomainState**>(reinterpret_cast<Value>(&thread_anchor) +
                                            state_offset_);
  }

  // The process may exit from a thread that has no domain.
  [[nodiscard]] DomainState& own() const { return current() == nullptr ? *main_ : *current(); }

  [[nodiscard]] const Ephemerons& ephemerons() const {
    return *reinterpret_cast<Ephemerons*>(own().varying[ephemerons_field_]);
  }
  [[nodiscard]] LocalRoots** locals() const {
    return reinterpret_cast<LocalRoots**>(&own().varying[ephemerons_field_ - 1]);
  }
  [[nodiscard]] Value* whole_start() const { return own().young_end - own().varying[size_field_]; }

  void move_start(Value* start) {
    own().young_start = own().young_trigger = start;
    if (set_memprof_trigger_ != nullptr) set_memprof_trigger_(&own());
    reset_young_limit_(&own());
  }

  static inline Runtime5* self_ = nullptr;
  void (*started_)(const Settings&) = nullptr;

  Value state_offset_ = reinterpret_cast<Value>(require_symbol("caml_state")) -
                        reinterpret_cast<Value>(&thread_anchor);
  DomainState* main_ = nullptr;
  void* first_heap_ = nullptr;
  std::optional<EndedDomains> ended_;
  std::size_t ephemerons_field_ = 0;  // zero if the state's layout is unknown
  std::size_t size_field_ = 0;        // of the minor heap
  bool since_5_4_ = find_symbol("caml_ml_gc_ramp_up") != nullptr;

  std::uint64_t* minor_heap_ = Symbol{"caml_minor_heap_max_wsz"};
  std::uint64_t* custom_major_ratio_ = Symbol{"caml_custom_major_ratio"};
  std::uint64_t* custom_minor_ratio_ = Symbol{"caml_custom_minor_ratio"};
  std::uint64_t* custom_minor_max_ = Symbol{"caml_custom_minor_max_bsz"};
  std::int64_t* minor_collections_ = Symbol{"caml_minor_collections_count", false};
  std::int64_t* major_collections_ = Symbol{"caml_major_cycles_completed"};
  std::int64_t* compactions_ = Symbol{"caml_compactions_count", false};
  void (*compute_statistics_)(Statistics*) = Symbol{"caml_compute_gc_stats"};
  std::uint64_t (*top_heap_words_)(void* heap) = Symbol{"caml_top_heap_words"};
  double (*minor_words_)() = Symbol{"caml_gc_minor_words_unboxed"};
  Value (*domain_id_)(Value) = Symbol{"caml_ml_domain_id"};
  int (*summoned_)() = Symbol{"caml_incoming_interrupts_queued", false};

  // Only recording needs these.
  int (*participants_)() = Symbol{"caml_global_barrier_num_participating", false};
  Value** nurseries_start_ = nullptr;
  Value** nurseries_end_ = nullptr;
  std::vector<RootCell**> c_globals_;
  void (*reset_young_limit_)(DomainState*) = nullptr;
  void (*set_memprof_trigger_)(DomainState*) = Symbol{"caml_memprof_set_trigger", false};
  std::size_t trigger_field_ = 0;
  std::size_t (*collect_stack_)(std::size_t most, Value** slots, std::size_t* room,
                                std::ptrdiff_t block) = Symbol{"caml_get_callstack", false};
  Value* slots_ = nullptr;
  std::size_t slot_room_ = 0;
  void (*request_slice_)(int global) = nullptr;
  Hook finish_sweeping_ = nullptr;
  void (*sample_heap_)(void* heap, std::uint64_t* from_pool_words) = nullptr;
  void (*scan_fibers_)(RootAction, int flags, void* roots, Fiber*, Value* registers) = nullptr;
  void (*scan_locals_)(RootAction, int flags, void* roots, LocalRoots*, Fiber*,
                       Value* registers) = nullptr;
  Scanner scan_finalisers_ = nullptr;
  Scanner scan_memprof_ = Symbol{"caml_memprof_scan_roots", false};
  Scanner* scan_hook_ = nullptr;
};

}  // namespace

Runtime* make_runtime5() { return new Runtime5; }

}  // namespace gcsim::record::ocaml

#include "traces/record/ocaml/recorder4.hpp"

#include <algorithm>
#include <utility>

#include "traces/record/guest/memory_use.hpp"

namespace gcsim::record::ocaml {
namespace {

// A quarter of the smallest minor heap that predictions are validated for.
constexpr std::size_t shortest_epoch_words = 8192;
// An eighth of that, as for the table whose overflow forces a collection.
constexpr std::size_t young_stores_per_epoch = shortest_epoch_words / 8;
// Frequent collections promote several times more than the program's own would. The major
// collector is made that much lazier, which trades memory for recording time.
constexpr std::uint64_t least_space_overhead = 400;
// The runtime would wait for a whole minor heap's worth, and let the major heap balloon.
constexpr std::size_t words_between_slices = 1 << 16;
// The runtime's default for n: the most that one block counts against the minor heap.
constexpr double off_heap_bytes_per_epoch = 8192;
constexpr double epochs_per_resource_limit = 64;

std::vector<Value>* scanned_roots = nullptr;

void collect_root(Value value, Value* /*root*/) {
  if (is_block(value)) scanned_roots->push_back(value);
}

// Only the allocation limit moves. The minor heap keeps its size, so Gc.get and the runtime's
// thresholds see what the program set.
void limit_nursery(const Runtime4& runtime, std::size_t words) {
  DomainState4& state = runtime.state();
  Value* start = state.young_alloc_end - std::min<std::size_t>(words, state.minor_heap_wsz);
  if (state.young_alloc_start == start && state.young_alloc_mid == start) return;
  state.young_alloc_start = state.young_alloc_mid = state.young_trigger = start;
  runtime.renew_memprof_sample();
  runtime.update_young_limit();
}

}  // namespace

Recorder4::Recorder4(Guest& guest, const Runtime4& runtime, const SettingValues4& settings)
    : guest_(guest), runtime_(runtime), settings_(settings), epoch_length_(shortest_epoch_words) {
  runtime.check_layout();
  guest.greet(std::string(runtime.name), setting_changes({}, settings));
  for (Value** unit_blocks = runtime.units; *unit_blocks != nullptr; ++unit_blocks) {
    globals_.add_unit(*unit_blocks);
  }
  scanned_roots = new std::vector<Value>;
  set_epoch_length(epoch_length_);
}

void Recorder4::release_nursery(const Runtime4& runtime) {
  DomainState4& state = runtime.state();
  if (state.young_alloc_mid != state.young_alloc_start) return;
  state.young_alloc_start = state.young_trigger = state.young_start;
  state.young_alloc_mid = state.young_start + state.minor_heap_wsz / 2;
  runtime.renew_memprof_sample();
}

void Recorder4::minor_collection_begins() {
  if (collecting_) throw Failure("the program replaced the runtime's collection hooks");
  collecting_ = true;
  if (timing_depth_++ == 0) stopwatch_.start();
  used_ = {runtime_.state().young_ptr, runtime_.state().young_alloc_end};
}

void Recorder4::minor_collection_ends() {
  if (!collecting_) throw Failure("the program replaced the runtime's collection hooks");
  collecting_ = false;
  end_epoch(used_);
  if (*runtime_.allocated_words > words_between_slices) runtime_.state().requested_major_slice = 1;
  if (--timing_depth_ == 0) epoch_time_ += stopwatch_.stop();
}

// A cycle starts only on an empty nursery. Ending the epoch there means that nothing which the
// epoch mentions can be freed before it is sent.
void Recorder4::major_work_begins() {
  if (timing_depth_++ == 0) stopwatch_.start();
  builder_.note_ephemeron(*runtime_.newest_ephemeron);
  if (builder_.has_news()) end_epoch_without_collection();
}

void Recorder4::slice_begins() {
  major_work_begins();
  space_overhead_ = *runtime_.space_overhead;
  if (*runtime_.newest_ephemeron != 0) return;  // late clearing would make weak tables grow
  *runtime_.space_overhead = std::max(space_overhead_, least_space_overhead);
}

void Recorder4::slice_ends() {
  *runtime_.space_overhead = space_overhead_;
  // A cycle that ends after a large allocation is followed by a snapshot at the next allocation of
  // any size. By then the program has usually stored the block, and dropped what it replaces.
  if (std::exchange(follow_up_, false)) request_boundary();
  major_work_ends();
}

void Recorder4::major_work_ends() {
  if (--timing_depth_ == 0) major_time_ += stopwatch_.stop();
}

void Recorder4::block_allocated(Value* header, std::size_t fields) {
  if (collecting_) return builder_.note_promotion(header);
  if (runtime_.state().in_minor_collection != 0) {
    throw Failure("the program replaced the runtime's collection hooks");
  }
  // Nothing else tells an ephemeron from an abstract block than that it now heads their list.
  builder_.note_ephemeron(*runtime_.newest_ephemeron);
  builder_.note_direct(header, fields + 1);
  if (builder_.direct_words() > epoch_length_ / 4) {
    request_boundary();
    follow_up_ = true;
  }
}

void Recorder4::field_will_change(Value* field, Value value) {
  builder_.note_store(field, value);
  if (builder_.young_stores() == young_stores_per_epoch) runtime_.request_minor_collection();
}

void Recorder4::settings_will_change(Value control) {
  const SettingValues4 wanted = normalised(read_control(control, settings_));
  for (Event& change : setting_changes(settings_, wanted)) builder_.note_event(std::move(change));
  settings_ = wanted;
  // Switching allocator would need a compaction. The runtime is told that it is done already.
  *runtime_.allocation_policy = wanted.back();
}

bool Recorder4::custom_block_allocated(Value block, EventKind kind, std::uint64_t amount,
                                       std::uint64_t limit) {
  builder_.note_event({kind, {}, amount, limit}, block);
  if (kind == EventKind::off_heap) off_heap_ += Bytes{amount};
  custom_pressure_ += kind == EventKind::off_heap
                          ? static_cast<double>(amount) / off_heap_bytes_per_epoch
                          : static_cast<double>(amount) * epochs_per_resource_limit /
                                static_cast<double>(std::max<std::uint64_t>(limit, 1));
  return custom_pressure_ >= 1;
}

// The slice is there because its hook runs even if the nursery is empty.
void Recorder4::request_boundary() {
  runtime_.state().requested_major_slice = 1;
  runtime_.request_minor_collection();
}

void Recorder4::end_epoch_without_collection() {
  if (runtime_.nursery_is_empty()) end_epoch({});
}

void Recorder4::end_epoch(std::span<const Value> used) {
  builder_.note_ephemeron(*runtime_.newest_ephemeron);
  builder_.add_objects(used);
  add_roots(builder_.add_writes());
  builder_.send(stack_depth());
  custom_pressure_ = 0;

  guest_.channel().farewell.runtime = runtime_.totals();

  // Every collection scans the whole stack and all C roots. Longer epochs keep that linear.
  const std::size_t scanned = stack_depth().count / 64 + builder_.roots().size(RootArea::native);
  set_epoch_length(std::max(shortest_epoch_words, scanned));
}

void Recorder4::add_roots(const std::vector<const Value*>& outside_writes) {
  const auto in_globals = [&](const Value* field) { return globals_.may_hold(field); };
  if (std::ranges::any_of(outside_writes, in_globals)) first_open_unit_ = 0;
  globals_.scan(first_open_unit_, *runtime_.initialising_unit + 1);
  first_open_unit_ = *runtime_.initialising_unit;
  plugins_.scan(0, plugins_.units());

  const DomainState4& state = runtime_.state();
  scanned_roots->clear();
  runtime_.scan_c_globals(collect_root);
  runtime_.scan_finalisers(collect_root);
  runtime_.scan_memprof(collect_root);
  if (*runtime_.scan_hook != nullptr) (*runtime_.scan_hook)(collect_root);
  runtime_.scan_frames(collect_root, nullptr, 0, nullptr, state.local_roots);
  builder_.roots().replace(RootArea::native, *scanned_roots);

  scanned_roots->clear();
  runtime_.scan_frames(collect_root, state.bottom_of_stack, state.last_return_address,
                       state.gc_regs, nullptr);
  std::reverse(scanned_roots->begin(), scanned_roots->end());
  builder_.roots().replace(RootArea::stack, *scanned_roots);
}

void Recorder4::set_epoch_length(std::size_t words) {
  const DomainState4& state = runtime_.state();
  epoch_length_ = words;
  limit_nursery(runtime_, words);
  builder_.set_nursery(
      {reinterpret_cast<Value>(state.young_start), reinterpret_cast<Value>(state.young_end)});
}

Bytes Recorder4::stack_depth() const {
  const DomainState4& state = runtime_.state();
  const Bytes depth{static_cast<std::uint64_t>(state.top_of_stack - state.bottom_of_stack)};
  // A callback on a thread that the runtime did not start has no meaningful top.
  return depth < max_epoch_allocation ? depth : Bytes{};
}

// Another thread may still be running, so this only reads counters.
void Recorder4::program_exits() {
  const DomainState4& state = runtime_.state();
  Farewell& farewell = guest_.channel().farewell;
  farewell.unsent_words = (state.young_alloc_end - state.young_ptr) + builder_.direct_words();
  farewell.mutator_seconds =
      static_cast<double>(process_cpu_time() - epoch_time_ - major_time_) * 1e-9;
  farewell.epoch_seconds = static_cast<double>(epoch_time_) * 1e-9;
  const Bytes heap = runtime_.resident_major_heap();
  farewell.heap_bytes = heap.count;
  // What is left of the peak without the heaps and the recorder. Off-heap blocks are the model's to
  // count, and at worst all of them are still there.
  const Bytes peak = status_size("VmHWM");
  const Bytes known = heap +
                      resident_part(state.young_start, state.minor_heap_wsz * sizeof(Value)) +
                      status_size("RssShmem") + builder_.footprint() + off_heap_;
  farewell.other_memory_bytes =
      std::max(peak - std::min(peak, known), status_size("RssFile")).count;
  farewell.dependent_memory = *runtime_.dependent_size > 0;
  farewell.reason = Farewell::Reason::exit;
}

}  // namespace gcsim::record::ocaml

#include "runtimes/ocaml/guest/recorder.hpp"

#include <unistd.h>

#include <link.h>

#include <algorithm>
#include <utility>

#include "traces/record/guest/memory_use.hpp"

namespace gcsim::record::ocaml {
namespace {

// A quarter of the smallest minor heap that predictions are validated for.
constexpr std::size_t shortest_epoch_words = 8192;
// An eighth of that, as for the table whose overflow forces a collection.
constexpr std::size_t young_stores_per_epoch = shortest_epoch_words / 8;
// A program that reads its statistics more often gets figures that may be this old.
constexpr std::uint64_t epochs_between_readings = 32;
// With more weak keys than one for so many objects, what is found of them again shapes the run.
constexpr std::uint64_t objects_per_weak_key = 8;
constexpr std::uint64_t few_weak_reads = 1000;
// The runtime's default for n: the most that one block counts against the minor heap.
constexpr double off_heap_bytes_per_epoch = 8192;
constexpr double epochs_per_resource_limit = 64;

constexpr std::size_t events_per_epoch = 1024;

// Calls `visit` with each segment of the shared object that holds `address`.
template <class Visit>
void for_each_segment(const Value* address, Visit visit) {
  auto each_object = [&](const dl_phdr_info& object) {
    std::vector<AddressRange> segments;
    for (const ElfW(Phdr) & it : std::span(object.dlpi_phdr, object.dlpi_phnum)) {
      const Value start = object.dlpi_addr + it.p_vaddr;
      if (it.p_type == PT_LOAD) segments.emplace_back(fields(start), fields(start + it.p_memsz));
    }
    if (std::ranges::any_of(segments, [&](AddressRange it) { return it.holds(address); }))
      std::ranges::for_each(segments, visit);
  };
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t, void* action) {
        (*static_cast<decltype(each_object)*>(action))(*object);
        return 0;
      },
      &each_object);
}

// The linker takes only the modules that a program uses.
bool can_watch_its_collector() {
  return std::ranges::any_of(
      std::array{"camlStdlib__Gc", "camlStdlib__Weak", "camlStdlib__Ephemeron"}, find_symbol);
}

}  // namespace

Recorder::Recorder(Guest& guest, Runtime& runtime, Settings settings)
    : guest_(guest),
      runtime_(runtime),
      settings_(std::move(settings)),
      plain_(guest, can_watch_its_collector()),
      epoch_length_(shortest_epoch_words) {
  runtime.begin_recording();
  sampler_.emplace(runtime, builder_);
  guest.greet(runtime.name(), setting_changes({}, settings_));
  for (Value** unit_blocks = runtime.units; *unit_blocks != nullptr; ++unit_blocks) {
    globals_.add_unit(*unit_blocks);
  }
  set_epoch_length(epoch_length_);
}

void Recorder::minor_collection_begins() {
  if (collecting_) throw Failure("the program replaced the runtime's collection hooks");
  collecting_ = true;
  if (timing_depth_++ == 0) stopwatch_.start();
  used_ = runtime_.used_nursery();
  if (runtime_.clears_young_weak_slots()) builder_.note_weak_slots();
  buffers_.look();
}

void Recorder::minor_collection_ends() {
  if (!collecting_) throw Failure("the program replaced the runtime's collection hooks");
  collecting_ = false;
  end_epoch(used_);
  if (--timing_depth_ == 0) epoch_time_ += stopwatch_.stop();
  if (pace_.epoch_ended()) runtime_.request_slice();
}

// A cycle starts only on an empty nursery. Ending the epoch there means that nothing which the
// epoch mentions can be freed before it is sent.
void Recorder::major_work_begins() {
  if (timing_depth_++ == 0) stopwatch_.start();
  builder_.note_ephemeron(runtime_.newest_ephemeron());
  if (builder_.has_news()) end_epoch_without_collection();
}

void Recorder::slice() {
  major_work_begins();
  if (pace_.work()) continuations_.forget_freed();
  // A cycle that ends after a large allocation is followed by a snapshot at the next allocation of
  // any size. By then the program has usually stored the block, and dropped what it replaces.
  if (std::exchange(follow_up_, false)) request_boundary();
  major_work_ends();
}

void Recorder::forced_cycle_ends() {
  pace_.cycle_was_forced();
  continuations_.forget_freed();
  just_collected_ = true;
  major_work_ends();
}

const PlainHeap& Recorder::plain_heap() {
  if (std::exchange(grew_, false) || plain_.age() > 2 * epochs_between_readings) {
    plain_.ask_now();
  } else if (plain_.age() >= epochs_between_readings) {
    plain_.ask_ahead();
  }
  return plain_.heap();
}

void Recorder::major_work_ends() {
  if (--timing_depth_ == 0) major_time_ += stopwatch_.stop();
}

void Recorder::block_promoted(Value* header, std::size_t fields) {
  if (!collecting_) throw Failure("the program replaced the runtime's collection hooks");
  builder_.note_promotion(header);
  pace_.add_words(fields + 1);
  ++promotions_;
}

void Recorder::block_allocated(Value* header, std::size_t fields, bool unmarshalled) {
  // Nothing else tells an ephemeron from an abstract block than that it now heads their list.
  builder_.note_ephemeron(runtime_.newest_ephemeron());
  builder_.note_direct(header, fields + 1, unmarshalled);
  sampler_->block_allocated(header, fields + 1);
  pace_.add_words(fields + 1);
  if (!unmarshalled) buffers_.add_block(header, fields + 1);
  if (builder_.direct_words() > epoch_length_ / 4) {
    request_boundary();
    follow_up_ = true;
  }
}

void Recorder::field_will_change(Value* field, Value value) {
  builder_.note_store(field, value);
  if (builder_.young_stores() == young_stores_per_epoch) runtime_.request_minor_collection();
}

// The value becomes a root for one epoch, which shows a model that it was read.
void Recorder::weak_slot_read(Value value) {
  if (builder_.has_id(value) && (weakly_read_.empty() || weakly_read_.back() != value))
    weakly_read_.push_back(value);
}

// It may be mapped where a large block once was.
void Recorder::plugin_loaded(const Value* blocks) {
  for_each_segment(blocks, [&](AddressRange segment) { builder_.forget(segment); });
  plugins_.add_unit(blocks);
}

void Recorder::settings_will_change(Value control) {
  Settings wanted = normalised(read_control(control, settings_));
  for (Event& change : setting_changes(settings_, wanted)) {
    builder_.note_event(std::move(change));
    program_gives_order();
  }
  runtime_.settings_will_change(wanted);
  settings_ = std::move(wanted);
}

// The mark waits for the next boundary, which is as likely to favour one phase as another.
void Recorder::phase_marked(const char* name) {
  builder_.note_event({name == nullptr ? EventKind::phase_end : EventKind::phase_begin,
                       {},
                       static_cast<std::uint64_t>(std::max<Nanoseconds>(mutator_time(), 0)),
                       0,
                       name == nullptr ? "" : std::string(phase_name(name))});
  if (builder_.events() == events_per_epoch) runtime_.request_minor_collection();
}

bool Recorder::custom_block_allocated(Value block, Event event) {
  const auto amount = static_cast<double>(event.amount);
  if (event.kind == EventKind::off_heap) off_heap_ += Bytes{event.amount};
  custom_pressure_ += event.kind == EventKind::off_heap || event.limit == 0
                          ? amount / off_heap_bytes_per_epoch
                          : amount * epochs_per_resource_limit / static_cast<double>(event.limit);
  builder_.note_event(std::move(event), block);
  if (custom_pressure_ < 1) return false;
  // The boundary goes where the runtime would collect. By then the block may be dead.
  if (runtime_.defers_collections()) runtime_.request_minor_collection();
  return !runtime_.defers_collections();
}

// The slice is there because its hook runs even if the nursery is empty.
void Recorder::request_boundary() {
  runtime_.request_slice();
  runtime_.request_minor_collection();
}

void Recorder::end_epoch_without_collection() {
  if (!runtime_.used_nursery().empty()) return;
  buffers_.look();
  end_epoch({});
}

void Recorder::end_epoch(std::span<const Value> used) {
  builder_.note_ephemeron(runtime_.newest_ephemeron());
  grew_ |= has_grown_unseen();
  just_collected_ &= used.size() < shortest_epoch_words / 2;
  builder_.add_objects(used);
  sampler_->epoch_ends(used.size());
  add_roots(builder_.add_writes());
  const Bytes stack_depth = runtime_.stack_depth();
  builder_.send(stack_depth);
  plain_.epoch_sent();
  custom_pressure_ = 0;

  // Every collection scans the whole stack and all C roots. Longer epochs keep that linear.
  const std::size_t scanned = stack_depth.count / 64 + native_roots_;
  set_epoch_length(std::max(shortest_epoch_words, scanned));
}

void Recorder::add_roots(const std::vector<const Value*>& outside_writes) {
  const auto in_globals = [&](const Value* field) { return globals_.may_hold(field); };
  if (std::ranges::any_of(outside_writes, in_globals)) first_open_unit_ = 0;
  globals_.scan(first_open_unit_, *runtime_.initialising_unit + 1);
  first_open_unit_ = *runtime_.initialising_unit;
  plugins_.scan(0, plugins_.units());

  scanned_.clear();
  runtime_.scan_native_roots(scanned_);
  native_roots_ = scanned_.size();
  scanned_.insert(scanned_.end(), weakly_read_.begin(), weakly_read_.end());
  weak_reads_ += weakly_read_.size();
  weakly_read_.clear();
  builder_.roots().replace(RootArea::native, scanned_);

  scanned_.clear();
  runtime_.scan_stack(scanned_);
  std::ranges::reverse(scanned_);
  builder_.roots().replace(RootArea::stack, scanned_);
  continuations_.update(scanned_);
}

void Recorder::set_epoch_length(std::size_t words) {
  epoch_length_ = words;
  runtime_.limit_nursery(words);
  builder_.set_nursery(runtime_.nursery());
  sampler_->set_trigger();
}

// Another thread may still be running C code, so this leaves the runtime alone.
void Recorder::program_exits() {
  Farewell& farewell = guest_.channel().farewell;
  runtime_.count(farewell.totals);
  farewell.totals[Flow::young_words] -= std::ssize(runtime_.used_nursery());
  farewell.totals[Flow::direct_words] -= static_cast<std::int64_t>(builder_.direct_words());
  farewell.unsent_words = runtime_.used_nursery().size() + builder_.direct_words();
  farewell.mutator_seconds = static_cast<double>(mutator_time()) * 1e-9;
  farewell.epoch_seconds = static_cast<double>(epoch_time_) * 1e-9;
  farewell.unwritten = buffers_.finish();
  const AddressRange nursery = runtime_.nursery();
  const Bytes heap = runtime_.resident_major_heap();
  farewell.heap_bytes = heap.count;
  // What is left of the peak without the heaps and the recorder. Off-heap blocks are the model's to
  // count, and at worst all of them are still there.
  const Bytes peak = status_size(getpid(), "VmHWM");
  const Bytes known = heap + resident_part(fields(nursery.start), nursery.end - nursery.start) +
                      resident_memory(getpid()).gcsim + builder_.footprint() + own_small_blocks() +
                      off_heap_;
  farewell.other_memory_bytes =
      std::max(peak - std::min(peak, known), status_size(getpid(), "RssFile")).count;
  farewell.unpromoted_words = builder_.unpromoted_words();
  if (weak_reads_ > few_weak_reads && weak_keys_ > promotions_ / objects_per_weak_key)
    steering_.reuses_weak_data();
  farewell.dependent_memory = runtime_.has_dependent_memory();
  farewell.reason = Farewell::Reason::exit;
}

}  // namespace gcsim::record::ocaml

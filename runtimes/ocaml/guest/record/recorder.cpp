#include "runtimes/ocaml/guest/record/recorder.hpp"

#include <sched.h>

#include <algorithm>
#include <utility>

#include "runtimes/ocaml/guest/record/snapshot.hpp"
#include "runtimes/ocaml/guest/vm/room.hpp"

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

// A continuation that is dropped is noticed only once it has been freed.
constexpr std::uint64_t epochs_between_sweeps = 256;
constexpr std::uint64_t epochs_between_room_checks = 16;

thread_local Nanoseconds left_recorder_at = 0;  // on the thread's CPU clock

std::uint32_t usable_cpus() {
  cpu_set_t set;
  return sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : 0;
}

}  // namespace

// The linker takes only the modules that a program uses.
bool can_watch_its_collector() {
  return std::ranges::any_of(
      std::array{"camlStdlib__Gc", "camlStdlib__Weak", "camlStdlib__Ephemeron"}, find_symbol);
}

Recorder::Recorder(Guest& guest, Runtime& runtime, const History& past)
    : guest_(guest), runtime_(runtime), cpus_(usable_cpus()) {
  builder_.set_nurseries(runtime.all_nurseries());
  for (const Value* blocks : past.plugins) roots_.add_plugin(blocks);
  for (const Event& change : past.changes) builder_.note_event(change);
  if (past.has_memprof) sampler_.stop();
}

Domain& Recorder::domain(std::uint64_t id) {
  const auto [place, is_new] = all_domains_.try_emplace(id);
  Domain& it = place->second;
  if (!is_new) return it;
  it.id = id;
  it.epoch_length = shortest_epoch_words;
  it.nursery = runtime_.nursery();
  sampler_.add_domain(it);
  newcomers_.push_back(&it);
  return it;
}

// The thread's time since it last left the recorder is its domain's own.
void Recorder::begin_overhead(Domain& own) {
  own.overhead.begin(several_domains);
  if (!several_domains || own.overhead.depth() > 1) return;
  own.running_since = 0;
  if (own.id > 0 && left_recorder_at != 0)
    own.mutator_time += own.overhead.thread_time_at_start() - left_recorder_at;
}

Nanoseconds Recorder::end_overhead(Domain& own) {
  const Nanoseconds time = own.overhead.end();
  if (!several_domains || own.overhead.depth() > 0) return time;
  left_recorder_at = time == 0 ? 0 : own.overhead.thread_time_at_start() + time;
  own.running_since = wall_time();
  return time;
}

// With several domains, others are promoting already.
void Recorder::collection_begins(Domain& own) {
  if (std::exchange(own.collecting, true))
    throw Failure("the program replaced the runtime's collection hooks");
  begin_overhead(own);
  own.used = runtime_.used_nursery();
  if (runtime_.clears_young_weak_slots()) builder_.note_weak_slots(own);
  if (!several_domains) buffers_.look();
}

void Recorder::collection_ends(Domain& own) {
  if (awaits_window_) {
    begin_overhead(own);
    runtime_.list_ephemerons(own.ephemerons);
  } else if (!std::exchange(own.collecting, false)) {
    throw Failure("the program replaced the runtime's collection hooks");
  }
  scan_own_roots(own);
  runtime_.list_undecided_keys(own.undecided_keys);
}

void Recorder::scan_own_roots(Domain& own) {
  own.present = true;
  own.note_ephemeron(runtime_.newest_ephemeron());
  own.nursery = runtime_.nursery();
  own.undecided_keys.clear();
  own.native_roots.clear();
  own.finalisers.add_to(own.native_roots, runtime_, !several_domains);
  runtime_.scan_native_roots(own.native_roots);
  own.stack.clear();
  runtime_.scan_stack(own.stack);
  own.stack_depth = runtime_.stack_depth();
  own.ramps_up |= runtime_.is_ramping_up();
  if (const std::uint64_t words = runtime_.take_resumed_words()) resumed_words_ += words;
}

void Recorder::call_roll() {
  present_.insert(present_.end(), newcomers_.begin(), newcomers_.end());
  if (!newcomers_.empty()) std::ranges::sort(present_, {}, &Domain::id);
  newcomers_.clear();
  std::erase_if(present_, [](Domain* it) {
    if (!it->present) it->retire();
    it->is_full = false;
    return !std::exchange(it->present, false);
  });
}

void Recorder::end_epoch() {
  call_roll();
  builder_.set_nurseries(runtime_.all_nurseries());
  if (std::exchange(awaits_window_, false)) return open_window();
  if (++epochs_ % epochs_between_room_checks == 0 && !has_room_for({})) throw Failure(lacks_room);
  if (several_domains) {
    buffers_.look();
    if (epochs_ % epochs_between_sweeps == 0) roots_.continuations().forget_freed();
    builder_.domains().cpus = cpus_;
    for (const Domain* it : present_) {
      builder_.domains().parts.push_back({static_cast<std::uint32_t>(it->id),
                                          to_bytes(Words{it->used.size()}),
                                          static_cast<std::uint32_t>(it->young_stores)});
    }
  }
  report_.epoch_ends(present_);
  send_ramp();
  for (Domain* it : present_) {
    grew_ |= has_grown_unseen(*it);
    just_collected_ &= it->used.size() < shortest_epoch_words / 2;
    promotions_ += it->promotions.size();
    pace_.add_words(std::exchange(it->promoted_words, 0));
    it->direct_words = it->young_stores = 0;
  }
  builder_.add_objects(present_);
  sampler_.epoch_ends(present_);
  send_epoch();
  plain_.epoch_sent();
  custom_pressure_ = 0;
}

void Recorder::send_epoch() {
  roots_.update(present_, builder_.add_writes(present_));
  report_.note_suspended_stacks(roots_.continuations().peak_size());
  Bytes stack_depth;
  for (const Domain* it : present_) stack_depth += it->stack_depth;
  builder_.send(stack_depth);
}

// How much a ramp puts off depends on the settings, so the trace says what share is resumed.
void Recorder::send_ramp() {
  bool ramps_up = false;
  for (Domain* it : present_) {
    if (!std::exchange(it->ramps_up, false)) continue;
    ramps_up = true;
    suspended_words_ += it->promoted_words + it->direct_words;
  }
  if (std::exchange(ramps_up_, ramps_up) != ramps_up) {
    Event change{EventKind::ramp_up, {}, ramps_up};
    guest_.send(Message::event, change);
  }
  if (resumed_words_ == 0) return;
  const std::uint64_t resumed = std::min(resumed_words_.exchange(0), suspended_words_);
  builder_.note_event({EventKind::ramp_down, {}, resumed, suspended_words_});
  suspended_words_ -= resumed;
}

void Recorder::open_window() {
  report_.window_is_reached(present_);
  Snapshot snapshot(runtime_, present_, builder_.shadow(), roots_.continuations());
  snapshot.reach_from(roots_.list(present_));
  builder_.continue_at(snapshot.send(guest_));
  pace_.start_with(snapshot.words());
  send_epoch();
  Sample so_far{};
  runtime_.count(so_far);
  guest_.open_window(word_size * static_cast<std::uint64_t>(so_far[Flow::young_words]));
  report_.window_opens();
  for (Domain* it : present_) it->overhead.forget_time();
}

// Every collection scans the whole stack and all C roots. Longer epochs keep that linear. With
// several domains, the runtime's own pace collects the major heap.
void Recorder::resume(Domain& own) {
  const std::size_t scanned = own.stack_depth.count / 64 + own.native_roots.size() +
                              own.finalisers.work() + roots_.shared();
  own.epoch_length = std::max(shortest_epoch_words * (several_domains ? 2 : 1), scanned);
  runtime_.limit_nursery(own.epoch_length);
  report_.add_overhead(end_overhead(own));
  if (several_domains || pace_.epoch_ended()) runtime_.request_slice();
}

void Recorder::shorten_nursery(Domain& own) {
  builder_.set_nurseries(runtime_.all_nurseries());
  runtime_.limit_nursery(own.epoch_length);
}

// A cycle starts only on an empty nursery. Ending the epoch there means that nothing which the
// epoch mentions can be freed before it is sent. OCaml 5 frees only what was garbage a cycle ago.
void Recorder::major_work_begins(Domain& own) {
  begin_overhead(own);
  own.note_ephemeron(runtime_.newest_ephemeron());
  if (several_domains) return;
  if (!own.direct.empty() || !own.writes.entries().empty() || builder_.events() > 0)
    end_epoch_without_collection(own);
}

void Recorder::major_work_ends(Domain& own) { report_.add_overhead(end_overhead(own)); }

void Recorder::slice(Domain& own) {
  major_work_begins(own);
  if (pace_.work()) roots_.continuations().forget_freed();
  // A cycle that ends after a large allocation is followed by a snapshot at the next allocation of
  // any size. By then the program has usually stored the block, and dropped what it replaces.
  if (std::exchange(follow_up_, false)) request_boundary();
  major_work_ends(own);
}

void Recorder::forced_cycle_ends(Domain& own) {
  pace_.cycle_was_forced();
  roots_.continuations().forget_freed();
  just_collected_ = true;
  major_work_ends(own);
}

void Recorder::end_epoch_without_collection(Domain& own) {
  if (!runtime_.used_nursery().empty()) return;
  buffers_.look();
  own.used = {};
  scan_own_roots(own);
  end_epoch();
}

const PlainHeap& Recorder::plain_heap() {
  if (std::exchange(grew_, false) || plain_.age() > 2 * epochs_between_readings) {
    plain_.ask_now();
  } else if (plain_.age() >= epochs_between_readings) {
    plain_.ask_ahead();
  }
  return plain_.heap();
}

void Recorder::block_allocated(Domain& own, Value* header, std::size_t fields, bool unmarshalled) {
  if (to_bytes(Words{fields + 1}) > max_object_size)
    throw Failure("the program allocated a block of 2 GiB or more, which a trace cannot hold");
  own.note_ephemeron(runtime_.newest_ephemeron());
  own.direct.push_back({header, fields + 1, unmarshalled, false});
  own.direct_words += fields + 1;
  own.ramps_up |= runtime_.is_ramping_up();
  sampler_.block_allocated(header, fields + 1);
  pace_.add_words(fields + 1);
  if (!unmarshalled) buffers_.add_block(header, fields + 1);
  if (own.direct_words > own.epoch_length / 4) {
    request_boundary();
    follow_up_ = true;
  }
}

void Recorder::log_store(Domain& own, Value* field, Value value) {
  const bool young_store = builder_.is_young(value) && !builder_.is_young(*field);
  own.writes.add(field, young_store, false);
  own.young_stores += young_store;
  if (own.young_stores == young_stores_per_epoch) runtime_.request_minor_collection();
}

// The mark waits for the next boundary, which is as likely to favour one phase as another.
void Recorder::phase_marked(const char* name) {
  builder_.note_event({name == nullptr ? EventKind::phase_end : EventKind::phase_begin,
                       {},
                       static_cast<std::uint64_t>(std::max<Nanoseconds>(report_.mutator_time(), 0)),
                       0,
                       name == nullptr ? "" : std::string(phase_name(name))});
  if (builder_.events() == events_per_epoch) runtime_.request_minor_collection();
}

bool Recorder::custom_block_allocated(Value block, Event event) {
  const auto amount = static_cast<double>(event.amount);
  if (event.kind == EventKind::off_heap) report_.add_off_heap(Bytes{event.amount});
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

void Recorder::finish() {
  const auto own = all_domains_.find(several_domains ? ~std::uint64_t{0} : 0);
  report_.finish(present_, own == all_domains_.end() ? 0 : own->second.direct_words);
  guest_.channel().farewell.unwritten = buffers_.finish();
  if (roots_.weak_reads() > few_weak_reads && weak_keys_ > promotions_ / objects_per_weak_key)
    steering_.reuses_weak_data();
}

void Recorder::release_memory() {
  builder_.release_memory();
  for (Domain* it : present_) it->retire();
}

}  // namespace gcsim::record::ocaml

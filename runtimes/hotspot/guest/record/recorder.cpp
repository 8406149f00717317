#include "runtimes/hotspot/guest/record/recorder.hpp"

#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "runtimes/hotspot/common/farewell.hpp"
#include "traces/record/guest/memory_use.hpp"

namespace gcsim::record::hotspot {
namespace {

// Threads race if four of them each allocate a thirty-second of a window, in one window of five.
constexpr Bytes race_window{32 << 20};
constexpr std::size_t racing_threads = 4;
// More than a JVM holds softly for itself.
constexpr Bytes soft_cache{8 << 20};

}  // namespace

Recorder::Recorder(Guest& guest, const HeapLayout& layout, RecordingHeap& room, UserHeap& user,
                   Threads& threads, std::size_t chunk_size_field)
    : guest_(guest),
      room_(room),
      user_(user),
      threads_(threads),
      flags_(layout),
      objects_(layout, flags_, chunk_size_field),
      heap_(layout),
      builder_(guest, layout, objects_, heap_, room.young_size()),
      cause_(layout, "sun.gc.cause"),
      last_cause_(layout, "sun.gc.lastCause"),
      metaspace_size_(layout, "sun.gc.metaspace.capacity") {}

// Giving up before a collection lets that one compact already.
void Recorder::check_room() const {
  if (heap_.old_used() <= usable_size()) return;
  throw Failure("the recording heap filled, after " + std::to_string(builder_.named().count >> 20) +
                " MiB of survivors");
}

// Agents hear of no collection while the JVM boots, nor of those for a heap dump or histogram.
void Recorder::pause_begins() {
  pace_.pause_begins();
  pause_start_ = thread_cpu_time();
  check_room();
  peak_used_ = std::max(peak_used_, heap_.old_used());
  from_space_ = heap_.from_space();
  full_collections_ = heap_.full_collections();
  builder_.collection_begins(missed_boot_collection_ ||
                             full_collections_ != full_collections_seen_);
  // The last one that went unseen has left fillers that the shadow does not know of.
  stamped_ = own_requests_ > 0 && full_collections_ == full_collections_seen_;
  if (stamped_) builder_.compaction_begins(stamps_);
  room_.allow_compaction(stamped_);
}

bool Recorder::takes_full_collection() {
  // Large arrays go straight to the old generation, and end no epoch.
  return std::exchange(full_is_due_, false) ||
         (own_requests_ == 0 && is_overgrown(user_, heap_.old_used()));
}

void Recorder::request_begins() {
  ++own_requests_;
  const Bytes most = user_.whole({}).most;
  const Bytes needed = user_.live() + builder_.references().recently_softly_held();
  room_.keep_soft_references_as_if_free(most - std::min(most, needed), heap_.old_used());
}

void Recorder::pause_ends() {
  const bool full = heap_.full_collections() != full_collections_;
  room_.allow_compaction(false);
  // It may have compacted as a last resort, and ends with an object that has no header yet.
  if (full && cause() == "Allocation Failure")
    throw Failure("an allocation did not fit the recording heap");
  // A thread in a JNI critical section puts a collection off.
  if (full || heap_.from_space() != from_space_) {
    const int seen = std::exchange(full_collections_seen_, heap_.full_collections());
    if (const Table<std::uint32_t> kept = stamps_.take_found(); full && stamped_)
      builder_.compaction_ended(kept);
    builder_.collection_ends(seen != full_collections_seen_, allocated());
    missed_boot_collection_ = false;
    const bool ours = full && own_requests_ > 0 && cause().starts_with("JvmtiEnv");
    const bool requested = seen != full_collections_seen_ && !ours;
    if (requested) send_request();
    if (stamped_) malloc_trim(0);  // or what a compaction borrowed would count as the JVM's own
    keep_pace(full, requested);
    look_for_racing_threads();
  }
  epoch_time_ += thread_cpu_time() - pause_start_;
  pace_.pause_ends(builder_.sent());
  take_times();
  constexpr std::uint64_t before_memory = 16;
  if (!has_window_ && ++pauses_ >= before_memory && std::has_single_bit(pauses_))
    take_memory(peak_used_);
}

// Widening the old generation has touched none of it.
void Recorder::open_window() {
  has_window_ = true;
  full_collections_seen_ = heap_.full_collections();
  missed_boot_collection_ = false;
  const auto resident = [&](Pointer start, Bytes size) {
    return resident_part(reinterpret_cast<const void*>(start), size.count);
  };
  take_memory(resident(heap_.young_bottom(), Bytes{heap_.old_bottom() - heap_.young_bottom()}) +
              resident(heap_.old_bottom(), heap_.old_size()));
  builder_.send_whole_heap();
  allocated_before_ = threads_.allocated();
  user_.collected_fully({}, heap_.old_used(), true);
  threads_.count_busy({});
  guest_.open_window(allocated_before_);
  cpu_time_before_ = process_cpu_time();
  pace_ = {};
}

// Before JDK 25 the collection is over by now, as far as these counters tell.
std::string_view Recorder::cause() const {
  return cause_.text() == "No GC" ? last_cause_.text() : cause_.text();
}

void Recorder::send_request() {
  Event event{EventKind::full_major};
  const auto metaspace = static_cast<std::uint64_t>(metaspace_size_.number());
  if (cause().starts_with("CodeCache"))
    event = {EventKind::major, {}, metaspace, 0, code_cache_name};
  if (cause().starts_with("Metadata"))
    event = {EventKind::major, {}, metaspace, metaspace_threshold_};
  // MetaspaceGC::compute_new_size. No counter has the size that it had reached.
  metaspace_threshold_ = std::max(
      flags_.get("MetaspaceSize"),
      metaspace * 100 / (100 - std::min<std::uint64_t>(flags_.get("MinMetaspaceFreeRatio"), 99)));
  if (event.kind == EventKind::full_major) steering_.gave_order(allocated());
  guest_.send(Message::event, event);
}

void Recorder::keep_pace(bool full, bool by_request) {
  const Bytes sent = builder_.sent();
  const Bytes used = heap_.old_used() - std::min(heap_.old_used(), builder_.left_in_place());
  if (full) {
    user_.collected_fully(sent, used, by_request);
    builder_.references().collected_fully();
    allocated_at_full_ = sent;
    left_dead_ = !stamped_;
  }
  user_.epoch_ended(sent, used);
  Backlog& backlog = builder_.references().backlog();
  backlog.allocated = sent - allocated_at_full_;
  const Bytes room = usable_size() - std::min(usable_size(), heap_.old_used());
  const bool nearly_full = heap_.old_used() - user_.live() > room * 2;
  full_is_due_ = nearly_full || full_collection_is_due(backlog, user_, heap_.old_used());
  if (builder_.references().softly_held() > soft_cache) steering_.reuses_weak_data();
}

void Recorder::look_for_racing_threads() {
  if (builder_.sent() - window_start_ < race_window) return;
  window_start_ = builder_.sent();
  ++windows_;
  const std::size_t busy = threads_.count_busy(race_window / 32);
  shared_windows_ += busy > 1;
  racing_windows_ += busy >= racing_threads;
  guest_.channel().farewell.threads_interleave =
      shared_windows_ > 1 && 5 * shared_windows_ >= windows_;
  guest_.channel().farewell.own<JvmFarewell>().racing_threads = 5 * racing_windows_ >= windows_;
}

void Recorder::take_times() {
  Farewell& farewell = guest_.channel().farewell;
  farewell.mutator_seconds = in_seconds(process_cpu_time() - cpu_time_before_ - epoch_time_);
}

void Recorder::take_memory(Bytes heap) {
  const Bytes resident = status_size(getpid(), "VmRSS");
  const Bytes known = heap + builder_.references().off_heap() + heap_.old_size() / card_size +
                      resident_memory(getpid()).gcsim + builder_.footprint() + own_small_blocks() +
                      (has_window_ ? Bytes{} : room_.young_size());
  guest_.channel().farewell.other_memory_bytes =
      std::max(resident - std::min(resident, known), status_size(getpid(), "RssFile")).count;
}

void Recorder::finish() {
  Farewell& farewell = guest_.channel().farewell;
  const Bytes sent = builder_.sent();
  farewell.totals[Flow::young_words] = static_cast<std::int64_t>(to_words(sent).count);
  farewell.totals[Flow::promoted_words] =
      static_cast<std::int64_t>(to_words(builder_.named()).count);
  farewell.unsent_words = to_words(std::max(allocated(), sent) - sent).count;
  pace_.write(std::max(allocated(), sent), farewell.pace);
  take_times();
  peak_used_ = std::max(peak_used_, heap_.old_used());
  farewell.heap_bytes = peak_used_.count;
  if (!has_window_) take_memory(peak_used_);
}

void Recorder::program_exits() {
  finish();
  guest_.channel().farewell.reason = Farewell::Reason::exit;
}

void Recorder::close_window() {
  finish();
  guest_.close_window();
}

}  // namespace gcsim::record::hotspot

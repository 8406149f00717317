#include "runtimes/hotspot/guest/recorder.hpp"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "traces/record/guest/memory_use.hpp"

namespace gcsim::record::hotspot {
namespace {

// Threads race if four of them each allocate a thirty-second of a window, in one window of five.
constexpr Bytes race_window{32 << 20};
constexpr std::size_t racing_threads = 4;
// A JVM makes a few thousand weak references for itself.
constexpr std::uint64_t few_weak_references = 20'000;
constexpr std::uint64_t objects_per_weak_reference = 50;

}  // namespace

Recorder::Recorder(Guest& guest, const Layout& layout, const RecordingHeap& room, Threads& threads)
    : guest_(guest),
      room_(room),
      threads_(threads),
      objects_(layout, Flags(layout)),
      heap_(layout),
      builder_(guest, layout, objects_, heap_, room.young_size()),
      last_cause_(layout, "sun.gc.lastCause"),
      metaspace_size_(layout, "sun.gc.metaspace.capacity") {}

// Giving up before a collection lets that one compact already.
void Recorder::check_room() const {
  if (heap_.old_used() <= room_.usable_size()) return;
  throw Failure("the recording heap filled, after " + std::to_string(builder_.named().count >> 20) +
                " MiB of survivors");
}

// Agents hear of no collection while the JVM boots, nor of those for a heap dump or histogram.
void Recorder::pause_begins() {
  pause_start_ = thread_cpu_time();
  check_room();
  from_space_ = heap_.from_space();
  full_collections_ = heap_.full_collections();
  builder_.collection_begins(missed_boot_collection_ ||
                             full_collections_ != full_collections_seen_);
}

void Recorder::pause_ends() {
  const bool full = heap_.full_collections() != full_collections_;
  // It may have compacted as a last resort, and ends with an object that has no header yet.
  if (full && last_cause_.text() == "Allocation Failure")
    throw Failure("an allocation did not fit the recording heap");
  // A thread in a JNI critical section puts a collection off.
  if (full || heap_.from_space() != from_space_) {
    const int seen = std::exchange(full_collections_seen_, heap_.full_collections());
    builder_.collection_ends(seen != full_collections_seen_, threads_.allocated());
    missed_boot_collection_ = false;
    if (seen != full_collections_seen_) send_request();
    look_for_distortion();
  }
  epoch_time_ += thread_cpu_time() - pause_start_;
}

void Recorder::send_request() {
  Event event{EventKind::full_major};
  if (last_cause_.text().starts_with("Metadata"))
    event = {EventKind::major, {}, static_cast<std::uint64_t>(metaspace_size_.number())};
  guest_.send(Message::event, event);
}

void Recorder::look_for_distortion() {
  const EpochBuilder::Sent& sent = builder_.sent();
  Farewell& farewell = guest_.channel().farewell;
  farewell.many_weak_references =
      sent.weak_references >
      std::max(few_weak_references, sent.objects / objects_per_weak_reference);
  if (sent.allocated - window_start_ < race_window) return;
  window_start_ = sent.allocated;
  ++windows_;
  racing_windows_ += threads_.count_busy(race_window / 32) >= racing_threads;
  farewell.racing_threads = 5 * racing_windows_ >= windows_;
}

void Recorder::program_exits() {
  Farewell& farewell = guest_.channel().farewell;
  const Bytes sent = builder_.sent().allocated;
  farewell.totals[Flow::young_words] = static_cast<std::int64_t>(to_words(sent).count);
  farewell.totals[Flow::promoted_words] =
      static_cast<std::int64_t>(to_words(builder_.named()).count);
  farewell.unsent_words = to_words(std::max(threads_.allocated(), sent) - sent).count;
  farewell.mutator_seconds = static_cast<double>(process_cpu_time() - epoch_time_) * 1e-9;
  farewell.epoch_seconds = static_cast<double>(epoch_time_) * 1e-9;
  farewell.heap_bytes = heap_.old_used().count;
  const Bytes resident = status_size(getpid(), "VmRSS");
  const Bytes known = heap_.old_used() + room_.young_size() + resident_memory(getpid()).gcsim +
                      builder_.footprint();
  farewell.other_memory_bytes =
      std::max(resident - std::min(resident, known), status_size(getpid(), "RssFile")).count;
  farewell.reason = Farewell::Reason::exit;
}

}  // namespace gcsim::record::hotspot

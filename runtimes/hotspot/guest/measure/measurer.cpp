#include "runtimes/hotspot/guest/measure/measurer.hpp"

#include <algorithm>
#include <utility>

#include "runtimes/hotspot/common/farewell.hpp"
#include "traces/record/guest/memory_use.hpp"

namespace gcsim::record::hotspot {
namespace {

std::int64_t in_words(std::int64_t bytes) { return bytes / std::int64_t{word_size.count}; }
std::int64_t signed_count(Bytes bytes) { return static_cast<std::int64_t>(bytes.count); }

}  // namespace

Measurer::Measurer(Guest& guest, const Layout& layout, const HeapLayout* heap_layout,
                   const Threads& threads)
    : guest_(guest), layout_(layout), threads_(threads) {
  if (collector_ == Gc::serial && heap_layout != nullptr) serial_.emplace(*heap_layout);
  if (collector_ == Gc::g1 && heap_layout != nullptr) g1_.emplace(*heap_layout);
  // Agents hear of no collection while the JVM boots.
  if (!generational_ || young_collections_.number() == 0) return;
  totals_[Flow::minor_collections] = young_collections_.number();
  totals_[Flow::promoted_words] = in_words(read().old_used);
}

Measurer::Reading Measurer::read() {
  return {.young_collections = young_collections_.number(),
          .full_collections = full_collections_.number(),
          .young_ticks = young_ticks_.number(),
          .full_ticks = full_ticks_.number(),
          .old_used = serial_ ? signed_count(serial_->old_used()) : old_used_.number(),
          .from_space = serial_ ? serial_->from_space() : 0,
          .wall = wall_time(),
          .workers_time = workers_.cpu_time(),
          .own_time = thread_cpu_time()};
}

void Measurer::pause_begins() {
  if (!serial_) workers_.look_for_more();
  if (g1_) g1_->pause_begins();
  if (collector_ == Gc::shenandoah && layout_.version == 17)
    shenandoah_cycles_ += shenandoah_is_idle();
  note_heap_size();
  before_ = read();
  set_clock(true);
}

void Measurer::pause_ends() {
  if (!serial_) workers_.look_for_more();
  const Reading after = read();
  if (generational_) count_collections(after);
  charge_time(after);
  take_sample();
  guest_.offer(Message::sample, totals_);
  set_clock(false);
}

void Measurer::set_clock(bool in_pause) {
  Sample counted = totals_;
  counted[Flow::slice_time] = cycle_time();
  guest_.channel().collector_clock.set(counted.gc_time(), [&](CollectorClock::State& state) {
    // A pause may start workers that are not known yet.
    if (in_pause) return state.add({CollectorClock::all_threads, process_cpu_time()});
    for (const auto& [thread, time] : workers_.last_readings()) state.add({thread, time});
  });
}

Nanoseconds Measurer::cycle_time() {
  return cycle_time_in_pauses_ + workers_.cpu_time() - workers_time_in_pauses_;
}

void Measurer::count_collections(const Reading& after) {
  const bool full = after.full_collections > before_.full_collections;
  std::int64_t young = after.young_collections - before_.young_collections;
  std::int64_t used_after_young = full ? before_.old_used : after.old_used;
  if (serial_) {
    // Serial also counts a young collection that it declines for want of room to promote.
    young = after.from_space != before_.from_space;
    if (full && young > 0)
      used_after_young = signed_count(serial_->old_used_before_full_collection());
  }
  // The old generation may grow for promotion, and shrink again before the pause ends.
  totals_.peak_heap_words =
      std::max<std::uint64_t>(totals_.peak_heap_words, in_words(used_after_young));
  totals_[Flow::minor_collections] += young;
  if (young > 0 && g1_) {
    totals_[Flow::promoted_words] +=
        in_words(signed_count(g1_->young_pause_ended(threads_.allocated())));
  } else if (young > 0) {
    totals_[Flow::promoted_words] +=
        in_words(std::max<std::int64_t>(0, used_after_young - before_.old_used));
  }
}

// Its counters mix cycles with their phases. Each thread has a copy of its state, which is zero
// only between collections.
bool Measurer::shenandoah_is_idle() const {
  const Pointer thread = load(load(load(layout_.thread_list) + layout_.threads));
  return load<std::uint8_t>(thread + layout_.collector_data) == 0;
}

// The JVM's own timers divide a pause that holds both a young and a full collection.
void Measurer::charge_time(const Reading& after) {
  const Nanoseconds workers = after.workers_time - before_.workers_time;
  const Nanoseconds time = workers + after.own_time - before_.own_time;
  workers_time_in_pauses_ += workers;
  const auto young = static_cast<double>(after.young_ticks - before_.young_ticks);
  const auto full = static_cast<double>(after.full_ticks - before_.full_ticks);
  Collection collection = Collection::slice;
  if (generational_ && young + full > 0) {
    const auto minor = static_cast<Nanoseconds>(static_cast<double>(time) * young / (young + full));
    totals_[Flow::minor_time] += minor;
    totals_[Flow::full_time] += time - minor;
    collection = full > 0 ? Collection::full : Collection::minor;
  } else {
    cycle_time_in_pauses_ += time;
  }
  // Only with one thread is the CPU time also how long the program waits.
  Stretch stretch{collection, before_.wall - std::exchange(last_pause_end_, after.wall),
                  serial_ ? time : after.wall - before_.wall};
  if (!guest_.offer(Message::stretch, stretch)) guest_.channel().farewell.lost_stretches = true;
}

void Measurer::note_heap_size() {
  totals_.heap_words = in_words(old_capacity_.number());
  totals_.peak_heap_words = std::max(totals_.peak_heap_words, totals_.heap_words);
}

// G1 pauses twice in a concurrent cycle. Z has no other kind of collection. Less than zero if it
// cannot be told.
std::int64_t Measurer::major_collections() const {
  if (generational_) return full_collections_.number() + cycle_pauses_.number() / 2;
  if (collector_ == Gc::shenandoah) return layout_.version == 17 ? shenandoah_cycles_ : -1;
  return load<std::uint32_t>(load(layout_.heap) + layout_.total_collections);
}

void Measurer::take_sample() {
  note_heap_size();
  totals_[Flow::young_words] = in_words(signed_count(threads_.allocated()));
  totals_[Flow::major_collections] = major_collections();
  totals_[Flow::slice_time] = cycle_time();
  totals_[Flow::cpu_time] = process_cpu_time();
  totals_[Flow::wall_time] = wall_time();
  Farewell& farewell = guest_.channel().farewell;  // at once, in case it is killed
  farewell.totals = totals_;
  farewell.own<JvmFarewell>().young_generation_bytes = young_capacity_.number();
}

void Measurer::program_exits() {
  if (!serial_) workers_.look_for_more();
  take_sample();
  Farewell& farewell = guest_.channel().farewell;
  report_memory(farewell);
  farewell.reason = Farewell::Reason::exit;
}

}  // namespace gcsim::record::hotspot

// Counts and times the collections of a JVM that runs with its own heap and collector.
#pragma once

#include <optional>

#include "runtimes/hotspot/guest/measure/g1_promotion.hpp"
#include "runtimes/hotspot/guest/measure/gc_threads.hpp"
#include "runtimes/hotspot/guest/vm/perf_counters.hpp"
#include "runtimes/hotspot/guest/vm/serial_heap.hpp"
#include "runtimes/hotspot/guest/vm/settings.hpp"
#include "runtimes/hotspot/guest/vm/threads.hpp"
#include "runtimes/hotspot/guest/vm/watcher.hpp"
#include "traces/record/guest/guest.hpp"

namespace gcsim::record::hotspot {

class Measurer final : public Watcher {
 public:
  Measurer(Guest& guest, const Layout& layout, const HeapLayout* heap_layout,
           const Threads& threads);

  void pause_begins() override;
  void pause_ends() override;
  void program_exits() override;

 private:
  struct Reading {
    std::int64_t young_collections = 0;
    std::int64_t full_collections = 0;
    std::int64_t young_ticks = 0;
    std::int64_t full_ticks = 0;
    std::int64_t old_used = 0;
    Pointer from_space = 0;
    Nanoseconds wall = 0;
    Nanoseconds workers_time = 0;
    Nanoseconds own_time = 0;
  };

  Reading read();
  void count_collections(const Reading& after);
  [[nodiscard]] bool shenandoah_is_idle() const;
  void charge_time(const Reading& after);
  void set_clock(bool in_pause);
  Nanoseconds cycle_time();
  void note_heap_size();
  [[nodiscard]] std::int64_t major_collections() const;
  void take_sample();

  Guest& guest_;
  const Layout& layout_;
  const Threads& threads_;
  Gc collector_ = collector_of(Flags(layout_));
  bool generational_ = collector_ <= Gc::g1;
  // Where the layout is not known, promotion is the old generation's growth.
  std::optional<G1Promotion> g1_;
  std::optional<SerialHeap> serial_;
  GcThreads workers_;

  PerfCounter young_collections_{layout_, "sun.gc.collector.0.invocations"};
  PerfCounter young_ticks_{layout_, "sun.gc.collector.0.time"};
  PerfCounter full_collections_{layout_, "sun.gc.collector.1.invocations"};
  PerfCounter full_ticks_{layout_, "sun.gc.collector.1.time"};
  PerfCounter cycle_pauses_{layout_, "sun.gc.collector.2.invocations"};
  PerfCounter young_capacity_{layout_, "sun.gc.generation.0.capacity"};
  PerfCounter old_capacity_{layout_, "sun.gc.generation.1.space.0.capacity"};
  PerfCounter old_used_{layout_, "sun.gc.generation.1.space.0.used"};

  Sample totals_{};
  Reading before_;
  std::int64_t shenandoah_cycles_ = 0;
  Nanoseconds last_pause_end_ = wall_time();
  Nanoseconds workers_time_in_pauses_ = 0;
  Nanoseconds cycle_time_in_pauses_ = 0;  // those of concurrent cycles
};

}  // namespace gcsim::record::hotspot

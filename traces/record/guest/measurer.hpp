// Times collections, which may nest, and keeps the totals of a measured run. Calls must not
// overlap.
#pragma once

#include <map>
#include <vector>

#include "traces/record/guest/counters.hpp"
#include "traces/record/guest/guest.hpp"
#include "traces/record/guest/stopwatch.hpp"

namespace gcsim::record {

class Measurer {
 public:
  // `count` fills in what the runtime counts.
  Measurer(Guest& guest, void (*count)(Sample&));

  // `allocated` tells a pause that goes on from a new one.
  void enter(std::uint64_t domain, Collection collection, std::uint64_t allocated);
  // Waiting for the other domains outside any collection is part of a minor one.
  void enter_barrier(std::uint64_t domain, std::uint64_t allocated);
  void leave(std::uint64_t domain);
  // On the domain's own thread.
  void domain_ends(std::uint64_t domain);
  // Null ends the innermost phase.
  void phase_marked(const char* name);
  void program_exits();

 private:
  struct Timer {
    Stopwatch stopwatch;
    std::vector<Collection> open;
    std::uint64_t allocated = 0;
    Nanoseconds ended = wall_time();
    Stretch pause{};  // so far
    pid_t thread = 0;
    Nanoseconds next_cpu_reading = 0;
  };

  void start(Timer& timer, bool begins_pause, bool program_ran);
  void flush(std::uint64_t domain, Timer& timer);
  void set_clock();
  void charge_thread(std::uint64_t domain);
  // Brings `totals_` and the current phase up to now.
  void take_sample();
  std::size_t find_phase(std::string_view name);

  Guest& guest_;
  Farewell& farewell_ = guest_.channel().farewell;
  void (*count_)(Sample&);
  std::map<std::uint64_t, Timer> timers_;
  Sample inherited_{};  // what a fork's parent had counted
  Sample totals_{};
  Sample at_last_sample_{};
  Nanoseconds next_sample_ = 0;
  std::vector<std::size_t> open_phases_{0};

  Counters counters_;
  CounterValues at_start_{};
};

}  // namespace gcsim::record

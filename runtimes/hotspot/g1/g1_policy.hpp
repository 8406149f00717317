// What G1 learns from its pauses, and decides by that: the size of eden, when to start marking, and
// when to grow the heap. Times are by the wall clock, and `now` counts from the JVM's start.
#pragma once

#include <deque>
#include <span>

#include "runtimes/hotspot/common/averages.hpp"
#include "runtimes/hotspot/g1/g1_regions.hpp"

namespace gcsim::hotspot {

class G1Policy {
 public:
  G1Policy(const Settings& settings, const G1Regions& regions);

  // In regions, survivors included.
  [[nodiscard]] std::size_t young_target() const { return young_target_; }
  // `mixed` is the least that the next pause copies of the old generation, if it is of that kind.
  void plan_young(std::size_t survivors, Bytes survivor_bytes, std::optional<Bytes> mixed);
  // What a pause could still copy within its goal, after so many regions of eden. Nothing, if the
  // young size is fixed.
  [[nodiscard]] Bytes time_left_to_copy(std::size_t eden, Bytes survivor_bytes) const;

  // In JDK 17, a pause comes early if its survivors might not fit otherwise. Returns the regions
  // that eden can reach before that, if it and the free ones are `room` together.
  [[nodiscard]] std::size_t eden_before_prevention(std::size_t room, Bytes survivor_bytes,
                                                   Bytes old_bytes) const;
  // Of the survivor regions, as a pause found them.
  void note_survivors(Bytes before, Bytes still_alive);

  // Of a young pause that found room for all. `copying` is part of the length.
  void note_costs(double length, double copying, Bytes copied);
  // The bytes of each region of eden, the oldest first.
  void note_survival(std::span<const Bytes> survived);
  // In regions. Once in each young pause, before it has ended.
  std::size_t growth();
  // Of any kind.
  void note_pause(double now, double length);

  // `seconds` is the program's time since the pause before.
  void note_old_allocation(Bytes bytes, double seconds);
  // The program's time, from its start to the first mixed collection.
  void note_marking(double seconds) { marking_seconds_.add(seconds); }
  [[nodiscard]] Bytes marking_threshold() const;

 private:
  struct Pause {
    double previous_end, length;
  };
  // Pauses that took too large a share of the time.
  struct Excess {
    int count = 0;
    double sum = 0;
    int pauses_since_first = 0;
  };

  [[nodiscard]] double share(const char* percent) const;
  [[nodiscard]] std::pair<std::size_t, std::size_t> young_bounds() const;
  [[nodiscard]] double survival(std::size_t age) const;
  [[nodiscard]] std::size_t most_eden(std::size_t limit, std::size_t free,
                                      Bytes survivor_bytes) const;

  Settings settings_;
  const G1Regions& regions_;
  double pause_goal_;
  std::size_t young_target_ = 0;
  std::size_t unrestrained_young_ = 0;
  Forecaster seconds_per_byte_;
  Forecaster other_seconds_{0.005};                    // of a pause
  std::vector<Forecaster> survival_{Forecaster(0.4)};  // by age in regions of allocation
  Forecaster survivors_survival_{0.4};
  Forecaster marking_seconds_ = Forecaster::slow(), old_allocation_rate_ = Forecaster::slow();
  std::deque<Pause> pauses_;  // the last ten
  double last_end_ = 0;
  Excess over_;
};

}  // namespace gcsim::hotspot

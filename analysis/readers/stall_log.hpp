// Time that threads waited for a concurrent collector outside its pauses: ZGC's stalls and
// Shenandoah's pacing. Time in which several threads waited counts once.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "analysis/readers/reading.hpp"

namespace gcsim::readers {

// The length of the union of intervals that come roughly in the order of their ends.
class CoveredTime {
 public:
  void add(double start, double end);
  void restart_clock() { recent_.clear(); }
  [[nodiscard]] double seconds() const { return seconds_; }

 private:
  std::map<double, double> recent_;  // disjoint; ends by start
  double seconds_ = 0;
};

class StallLog {
 public:
  void add_stall(std::string_view thread, double seconds, Figure end);
  void add_pause(double seconds, Figure end);
  // Whether the line is part of Shenandoah's report on pacing.
  bool read_pacing(std::string_view line);
  void restart_clock();

  [[nodiscard]] std::uint64_t count() const { return stalls_; }
  // Adds details and warnings, and returns the seconds that were lost beyond the pauses.
  double report(Reading& reading);

 private:
  void close_pacing_report();

  std::uint64_t stalls_ = 0;
  double longest_stall_ = 0;
  CoveredTime paused_, paused_or_stalled_;
  std::map<std::string, double, std::less<>> unstamped_by_thread_;

  bool in_pacing_report_ = false;
  double most_paced_thread_ = 0, paused_since_report_ = 0, paced_ = 0;
};

}  // namespace gcsim::readers

// Adds up the pauses of a JVM's log, in memory that does not grow with it.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "analysis/readers/collection_lines.hpp"
#include "analysis/readers/reading.hpp"
#include "analysis/readers/stall_log.hpp"
#include "sim/pauses.hpp"

namespace gcsim::readers {

struct LoggedPause {
  PauseScope scope = PauseScope::other;
  std::string_view cause;
  double seconds = 0;
  Figure end;                 // on any clock, in seconds
  double nested_seconds = 0;  // of pauses inside this one, which have been added already
  Figure young_seconds{};     // of a young collection that the pause began with
};

class PauseLog {
 public:
  void name_collector(std::string_view name);
  void note_source(std::string_view source) { source_ = source; }
  void note_time(Figure seconds);
  // From text that holds "25M->23M(92M)".
  void note_heap(std::string_view sizes);
  void add(const LoggedPause& pause);
  void add_stall(std::string_view thread, double seconds, Figure end);
  bool read_pacing(std::string_view line) { return stalls_.read_pacing(line); }
  // A line that looks like a collection, or starts one that never ends.
  void add_not_understood(Figure time = {});
  // Collections whose ids the log skips.
  void add_missing(double count) { missing_ += count; }

  Reading summarise();

 private:
  struct Sum {
    double count = 0, seconds = 0;
    Tally causes;

    void add(std::string_view cause, double own_seconds);
  };

  [[nodiscard]] Figure on_first_clock(Figure time) const;
  [[nodiscard]] std::string what_counts() const;
  void note_event(double seconds, Figure end);
  void report_pauses(Result& result);
  void report_share(Reading& reading, double paused, double lost) const;
  void report_gaps(Reading& reading) const;

  std::string collector_;
  std::array<Sum, 4> sums_;  // by scope
  Pauses distribution_;
  StallLog stalls_;
  double pauses_ = 0, longest_ = 0, nested_ = 0;
  double separate_waits_ = 0;  // stalls and pauses, of which nested ones count as one
  double not_understood_ = 0, missing_ = 0;
  Figure peak_heap_;

  Figure first_time_, last_pause_time_;
  double last_time_ = 0;
  bool starts_unstamped_ = false, ends_unstamped_ = false, restarted_ = false;
  std::string source_, first_source_;
  bool several_sources_ = false;
};

}  // namespace gcsim::readers

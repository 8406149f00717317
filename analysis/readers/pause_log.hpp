// Adds up the pauses of a HotSpot log, in memory that does not grow with it.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "analysis/readers/reading.hpp"
#include "sim/pauses.hpp"

namespace gcsim::readers {

struct LoggedPause {
  enum class Scope : std::uint8_t { young, full, other };

  Scope scope = Scope::other;
  std::string_view cause;
  double seconds = 0;
  Figure end;  // on any clock, in seconds
};

class PauseLog {
 public:
  void name_collector(std::string_view name) { collector_ = name; }
  void note_time(Figure seconds);
  // From text that ends as "25M->23M(92M)" does.
  void note_heap(std::string_view sizes);
  void add(const LoggedPause& pause);
  // Time that two pauses both reported, because one ran inside the other.
  void add_overlap(double seconds) { overlap_ += seconds; }
  void add_unfinished(std::uint64_t count) { unfinished_ += count; }

  Reading summarise();

 private:
  struct Sum {
    double count = 0, seconds = 0;
    Tally causes;
  };

  std::string collector_;
  std::array<Sum, 3> sums_;  // by scope
  Pauses distribution_;
  double longest_ = 0, overlap_ = 0;
  std::uint64_t unfinished_ = 0, unstamped_ = 0;
  Figure first_time_, last_time_, peak_heap_;
  bool restarted_ = false;
};

// The first group in parentheses that is a cause, not a kind of pause. It may hold "System.gc()".
std::string_view cause_in(std::string_view text);
// Seconds since 1970 of "2024-03-01T00:01:27.461+0100".
Figure date_stamp(std::string_view text);

}  // namespace gcsim::readers

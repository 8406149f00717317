// What a live measurement publishes at each interval, and its three forms.
#pragma once

#include <string>

#include "sim/result.hpp"

namespace gcsim {

// What a monitor acts on.
struct LiveStatus {
  double overhead = 0;  // the collector's share of the CPU time in the last interval
  double interval_seconds = 0;
  double timestamp = 0;  // in seconds since 1970
  bool running = true;
};

struct LiveFigure {
  std::string program;
  LiveStatus status;
  Result total;   // since the program started
  Result recent;  // in the last interval
  double heap_bytes = 0;
};

// Each ends in a newline.
std::string terminal_line(const LiveFigure& figure);
std::string json_line(const LiveFigure& figure);
std::string prometheus_text(const LiveFigure& figure);

// The latest in a file of either of the last two forms. Errors name the file.
LiveStatus read_live_status(const std::string& path);

}  // namespace gcsim

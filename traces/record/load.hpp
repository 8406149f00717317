// The command that keeps a server busy.
#pragma once

#include <sys/types.h>

#include "traces/record/target.hpp"
#include "traces/record/window.hpp"

namespace gcsim::record {

// It has a process group of its own, so that all of a script can be stopped.
class Load {
 public:
  Load(std::string command, Output output);
  Load(const Load&) = delete;
  Load& operator=(const Load&) = delete;
  // Interrupts it as Ctrl-C would, on which wrk and its like print their report.
  ~Load();

  // The wait status, once it has ended.
  std::optional<int> status();

 private:
  pid_t process_ = 0;
  std::optional<int> status_;
};

// A server is ready for its load once it listens on a TCP port, or has nothing to do.
class Readiness {
 public:
  bool is_ready(pid_t server);

 private:
  Nanoseconds since_ = wall_time();
  Nanoseconds looked_ = 0;
  Nanoseconds busy_until_ = since_;
  Nanoseconds cpu_time_ = 0;
};

}  // namespace gcsim::record

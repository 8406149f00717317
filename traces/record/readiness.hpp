// When a server can take its load.
#pragma once

#include <sys/types.h>

#include "traces/record/shared/window.hpp"

namespace gcsim::record {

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

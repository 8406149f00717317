// A keeper is a small process that starts one command and adopts every orphan below it. So nothing
// that the command starts can get out of sight, and something is left to end it all if gcsim dies.
//
//     keeper SOCKET GROUP SIGNAL COMMAND...
//
// The command joins process group GROUP, or with 0 leads a new one. The keeper sends News, and
// exits once it has no descendant left. A byte from gcsim makes it end them all, beginning with the
// signal that the byte names. If the socket closes it does the same with SIGNAL, or with 0 leaves
// them to run on. The bytes SIGSTOP and SIGCONT only go on to them all.
#pragma once

#include <sys/types.h>

#include "traces/record/shared/window.hpp"

namespace gcsim::record {

struct News {
  enum Kind : std::uint8_t { started, not_started, ended };
  Kind kind;
  pid_t process;
  int status;  // a wait status, or of one that did not start, errno
  Nanoseconds own_cpu_time = 0;
  Nanoseconds cpu_time = 0;  // with the children that it waited for
  Bytes largest{};           // the highest peak of memory among it and those
};

}  // namespace gcsim::record

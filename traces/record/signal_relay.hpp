// Passes the signals that gcsim gets on to the command, which gcsim must outlive to finish its
// files.
#pragma once

#include <sys/types.h>

namespace gcsim::record {

// Until this is called, a SignalRelay does nothing: a library leaves its caller's signals alone.
void start_relaying_signals();

// For one run. While it lives, SIGINT and SIGTERM do not end gcsim.
class SignalRelay {
 public:
  SignalRelay();
  SignalRelay(const SignalRelay&) = delete;
  SignalRelay& operator=(const SignalRelay&) = delete;
  ~SignalRelay();

  // A signal that came while the command was starting reaches it now.
  void aim_at(pid_t process);
  void command_has_ended();
};

// The signal by which gcsim itself was asked to stop while a command ran, or zero.
int stop_request();

}  // namespace gcsim::record

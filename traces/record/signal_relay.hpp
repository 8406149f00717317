// Passes the signals that gcsim gets on to the command, which gcsim must outlive to finish its
// files.
#pragma once

#include <sys/types.h>

#include <functional>

namespace gcsim::record {

// Forks, and relays signals to the child, which runs `start`. That must not return. A signal that
// comes meanwhile waits for the child.
pid_t fork_with_relay(const std::function<void()>& start);

// Returns the wait status. Signals then act on gcsim again.
int wait_for_command();

// The signal by which gcsim itself was asked to stop while a command ran, or zero.
int stop_request();

}  // namespace gcsim::record

// Under `ulimit -v` or `-d`, whatever gcsim maps in a process is taken from its program.
#pragma once

#include "runtimes/ocaml/guest/vm/runtime.hpp"

namespace gcsim::record::ocaml {

inline constexpr const char* lacks_room =
    "the program and gcsim together come too near the limit of ulimit -v or -d";

bool memory_is_limited();
// Whether the process can take so much more, and still have a quarter of the room that it began
// with. That quarter is for what C code takes unannounced.
bool has_room_for(Bytes more);
Bytes size_of_thread_stack();

// Calls `make_room` when the runtime fails to get memory, and then has it try once more.
void watch_shortages(Hook make_room);
// Once nothing more will be sent.
void unmap_ring(Channel& channel);

}  // namespace gcsim::record::ocaml

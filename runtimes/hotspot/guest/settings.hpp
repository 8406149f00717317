// The settings of a HotSpot heap, between gcsim's names and the JVM's flags.
#pragma once

#include <string>
#include <vector>

#include "runtimes/hotspot/guest/flags.hpp"
#include "traces/record/guest/guest.hpp"

namespace gcsim::record::hotspot {

// Those in force, as events of kind `set`. Xmn is zero unless the user fixed it.
std::vector<Event> read_settings(const Flags& flags);

// The options that select the pinned settings. Names that HotSpot lacks are left out.
std::vector<std::string> pinned_options(const Session& session);
// Makes the program's own flags give way where they contradict a pinned setting.
void yield_to_pinned(const Flags& flags, const Session& session);
// Once the heap is made: throws a Failure unless each pinned setting is in force, give or take the
// JVM's rounding.
void check_pinned(const Flags& flags, const Session& session);

// What Runtime.maxMemory returns under Serial with these flags.
std::uint64_t serial_max_memory(const Flags& flags);

}  // namespace gcsim::record::hotspot

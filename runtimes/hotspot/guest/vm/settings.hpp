// The settings of a HotSpot heap, between gcsim's names and the JVM's flags.
#pragma once

#include <string>
#include <vector>

#include "runtimes/hotspot/common/flag_table.hpp"
#include "runtimes/hotspot/guest/vm/flags.hpp"
#include "traces/record/guest/guest.hpp"

namespace gcsim::record::hotspot {

using gcsim::hotspot::Gc;

// The one that runs.
Gc collector_of(const Flags& flags);

// Those that the collector has, as events of kind `set`.
std::vector<Event> read_settings(const Flags& flags, Gc gc);
// The same for a trace, with the collector, and every other GC flag that the user chose.
std::vector<Event> read_all_settings(const Flags& flags, Gc gc, bool deduplicates);
// What those settings do not show, as items of a trace's options.
std::string flags_to_allow_for(const Flags& flags, Gc gc);

// The options that select the pinned settings. Names that HotSpot lacks are left out.
std::vector<std::string> pinned_options(const Session& session);
std::optional<Gc> pinned_collector(const Session& session);
// Makes the program's own flags give way where they contradict a pinned setting.
void yield_to_pinned(const Flags& flags, const Session& session);
// Once the heap is made: throws a Failure unless each pinned setting is in force, give or take the
// JVM's rounding.
void check_pinned(const Flags& flags, const Session& session);

// One of the whole heap's sizes, as the JVM rounds it.
std::uint64_t heap_size(const Flags& flags, const char* name);
// Zero unless the user fixed it.
std::uint64_t fixed_young_size(const Flags& flags);

}  // namespace gcsim::record::hotspot

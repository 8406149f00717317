// What gcsim adds to the options that the launcher gives to the JVM.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtimes/hotspot/guest/layout.hpp"
#include "traces/record/shared_memory.hpp"

namespace gcsim::record::hotspot {

inline constexpr auto collector_flags =
    std::to_array<std::pair<const char*, const char*>>({{"UseSerialGC", "serial"},
                                                        {"UseParallelGC", "parallel"},
                                                        {"UseG1GC", "g1"},
                                                        {"UseZGC", "z"},
                                                        {"UseShenandoahGC", "shenandoah"},
                                                        {"UseEpsilonGC", "epsilon"}});

// The one that the options name. Empty if they leave the choice to the JVM.
std::string users_collector(std::span<const std::string> given);

// It goes first, to be watching before other agents run Java code. The JVM finds
// Agent_OnLoad_gcsim in the process, so it needs no path.
inline constexpr const char* agent_option = "-agentlib:gcsim";

// To go after the user's, and so to win over them. Throws a Failure if they could not.
std::vector<std::string> added_options(const Session& session, std::span<const std::string> given);

// Takes all of these out of getInputArguments, which programs pass on to the JVMs they start.
void hide_options(const Layout& layout, std::span<const std::string> added);

// The names of the user's switches that have to be turned off for Serial, each with a comma after.
std::string flags_against_serial(std::span<const std::string> given);

}  // namespace gcsim::record::hotspot

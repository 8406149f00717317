// What gcsim adds to the options that the launcher gives to the JVM.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtimes/hotspot/common/flag_table.hpp"
#include "runtimes/hotspot/guest/vm/layout.hpp"
#include "traces/record/shared/shared_memory.hpp"

namespace gcsim::record::hotspot {

// The one that the options name, if they do not leave the choice to the JVM.
std::optional<gcsim::hotspot::Gc> users_collector(std::span<const std::string> given);
bool asks_for_deduplication(std::span<const std::string> given);

// It goes first, to be watching before other agents run Java code. The JVM finds
// Agent_OnLoad_gcsim in the process, so it needs no path.
inline constexpr const char* agent_option = "-agentlib:gcsim";

// To go after the user's, and so to win over them. Throws a Failure if they could not.
std::vector<std::string> added_options(const Session& session, std::span<const std::string> given,
                                       int jdk);

// Takes all of these out of getInputArguments, which programs pass on to the JVMs they start.
void hide_options(const Layout& layout, std::span<const std::string> added);

// The names of the user's switches that advice has to turn off for another collector, each with a
// comma after.
std::string flags_to_overrule(std::span<const std::string> given);

// Its main class, with and without the package. Or its jar, and that without a version or a serial
// number. None if the options name no program.
std::vector<std::string> names_of_program(std::span<const std::string> options);

}  // namespace gcsim::record::hotspot

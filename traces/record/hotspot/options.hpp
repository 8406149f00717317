// What gcsim adds to the options that the launcher gives to the JVM.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "traces/record/hotspot/layout.hpp"
#include "traces/record/shared_memory.hpp"

namespace gcsim::record::hotspot {

// To go after the user's, and so to win over them. Throws a Failure if they could not.
std::vector<std::string> added_options(const Session& session, std::span<const std::string> given);

// Takes them out of RuntimeMXBean.getInputArguments, which programs pass to the JVMs they start.
void hide_options(const Layout& layout, std::span<const std::string> added);

}  // namespace gcsim::record::hotspot

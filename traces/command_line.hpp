// A command line may hold passwords and tokens, and the files that gcsim writes get shared. Only
// what is known to be safe is kept.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gcsim {

enum class Arguments : std::uint8_t { hide, keep };

// Leaves the executable's name, and what a Dialect knows to be safe, in `command`, and sets
// `digest` from the other arguments. A command that has a digest has been through here already.
void screen_command(std::vector<std::string>& command, std::string& digest, Arguments arguments);

}  // namespace gcsim

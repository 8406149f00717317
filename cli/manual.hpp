// The man page and bash's completion, from the subcommands' own descriptions.
#pragma once

#include <span>

#include "cli/command.hpp"

namespace gcsim::cli {

inline constexpr const char* purpose =
    "Records a program once, and predicts what its garbage collector would cost.";

std::string man_page(std::span<const Command> commands);
std::string bash_completion(std::span<const Command> commands);

}  // namespace gcsim::cli

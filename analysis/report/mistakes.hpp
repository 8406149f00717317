// What to tell a user who gave the wrong thing.
#pragma once

#include "heap/suggestion.hpp"

namespace gcsim {

inline std::string unknown_subcommand(const std::string& typed,
                                      std::span<const std::string_view> names) {
  return "unknown subcommand '" + typed + "'" + suggestion(typed, names);
}

}  // namespace gcsim

// Guesses what a mistyped name was meant to be.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace gcsim {

// " (did you mean 'NAME'?)", or nothing if none of `known` is close.
std::string suggestion(std::string_view typed, std::span<const std::string_view> known);

}  // namespace gcsim

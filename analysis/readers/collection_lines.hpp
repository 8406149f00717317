// The words that JVMs use for collections, in either format of log.
#pragma once

#include <cstdint>
#include <string_view>

#include "sim/result.hpp"

namespace gcsim::readers {

// `cycle_end` is the last pause of one of G1's marking cycles.
enum class PauseScope : std::uint8_t { young, full, other, cycle_end };

inline constexpr std::string_view native_image = "native-image";

struct PauseKind {
  std::string_view name;
  PauseScope scope;
  std::string_view collector{};  // if only one has such a pause
};

// Takes the name that follows "Pause ". Null if it is none that gcsim knows.
const PauseKind* take_pause_kind(std::string_view& text);

// Of the groups in parentheses that start the text, the first that is not a kind of pause.
std::string_view cause_in(std::string_view text);

// Whether text that a reader has no use for may stand for a pause: it has a duration, and a
// pause's name or a change of size, or it says that lines were dropped.
bool looks_like_collection(std::string_view text);

// Seconds since 1970 of "2024-03-01T00:01:27.461+0100".
Figure date_stamp(std::string_view text);

}  // namespace gcsim::readers

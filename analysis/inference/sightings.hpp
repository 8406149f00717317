// What a run shows of its prediction's errors.
#pragma once

#include <array>

#include "analysis/inference/error_model.hpp"

namespace gcsim {

// Minor, major and mutator time, and the rest of the command's if it is predicted.
using TimeParts = std::array<double, 4>;
TimeParts time_parts(const Result& result);

// The keys of Priors. All but the first are those of figures.
inline constexpr std::string_view time_key = "time", memory_key = "peak_resident_bytes",
                                  longest_key = "max_seconds", long_pauses_key = "p99_seconds",
                                  paused_key = "paused_share";
inline constexpr std::array corrected_keys{time_key, memory_key, longest_key, long_pauses_key,
                                           paused_key};

// A delay is made of the long pauses, and takes their prior. It is often zero, so both sides of its
// ratio are padded with a wait that no request would notice.
inline constexpr std::string_view delay_key = "delay_seconds";
inline constexpr double unnoticed_delay = 2e-4;

Sighting sighting_of(std::string_view key, const Result& predicted, const Result& measured);

}  // namespace gcsim

// What several recordings of one build say together.
#pragma once

#include <span>

#include "sim/result.hpp"

namespace gcsim {

// With fewer of either build, their noise is not known.
inline constexpr std::size_t least_recordings = 3;

// Whether another recording of the same program may hold other work for the collector.
bool depends_on_schedule(const TraceEnding& ending);

// Each figure's mean. There must be at least one.
Result mean_of(std::span<const Result> recordings);

// Chance makes the ratio of the two mean GC times too high by this factor once in a hundred times.
Figure chance_factor(std::span<const Result> before, std::span<const Result> after);

}  // namespace gcsim

// What the encoder and the decoder agree on. See docs/trace-format.md.
#pragma once

#include <cstddef>
#include <cstdint>

namespace gcsim::codes {

// A chunk keeps like with like, so that each column compresses well.
enum Column : std::size_t { control, graph, cached, local, distant, changes, columns };

// Any other record is an event: its kind plus one.
inline constexpr std::uint8_t epoch_record = 0;
inline constexpr std::uint8_t epoch_of_domains = 255;

// In the graph column an object is one byte for its shape, then one for each slot.
inline constexpr std::uint8_t null = 0;
inline constexpr std::uint8_t foreign = 1;
inline constexpr std::uint8_t first_near = 2;  // the target's id is within reach of the object's
inline constexpr std::uint64_t near_behind = 100;
inline constexpr std::uint64_t near_ahead = 21;
inline constexpr std::uint8_t first_shape = first_near + near_behind + 1 + near_ahead;
inline constexpr std::size_t shapes = 128;
// These codes continue in another column.
inline constexpr std::uint8_t new_shape = first_shape + shapes;
inline constexpr std::uint8_t cached_target = new_shape + 1;
inline constexpr std::uint8_t local_target = new_shape + 2;
inline constexpr std::uint8_t distant_target = new_shape + 3;
static_assert(distant_target == 255);

// Both sides keep the last far target for each value of the id's low bits.
inline constexpr std::size_t cache_size = 1 << 14;

}  // namespace gcsim::codes

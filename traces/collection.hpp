// What a program waits for, in a replay or in a real run.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace gcsim {

// `full` is a cycle finished at once, on request or before compacting.
enum class Collection : std::uint8_t { minor, slice, full, compaction };
inline constexpr std::array<std::string_view, 4> collection_names{"minor", "slice", "full",
                                                                  "compaction"};
inline constexpr std::size_t collection_kinds = collection_names.size();

}  // namespace gcsim

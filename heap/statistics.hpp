// What a collector counts, whatever the meter.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <numeric>
#include <string_view>

#include "traces/units.hpp"

namespace gcsim {

enum class MinorCause : std::uint8_t {
  nursery_full,
  major_cycle,       // a cycle can only start on an empty nursery
  major_allocation,  // a slice was due while the nursery was more than half full
  remembered_set,
  off_heap,
  large_array,
  program,
};
inline constexpr std::array<std::string_view, 7> minor_cause_names{
    "nursery_full", "major_cycle", "major_allocation", "remembered_set",
    "off_heap",     "large_array", "program"};

enum class MajorCause : std::uint8_t {
  pacer,
  compaction_check,
  program,
  heap_full,
  heap_growth,          // the old generation had to grow for a young collection
  promotion_guarantee,  // a young collection might not have fitted
  promotion_failure,    // and one did not
  metaspace,            // a JVM's classes passed their threshold
  code_cache,           // or its compiled code did
};
inline constexpr std::array<std::string_view, 9> major_cause_names{
    "pacer",       "compaction_check",    "program",           "heap_full",
    "heap_growth", "promotion_guarantee", "promotion_failure", "metaspace",
    "code_cache"};

// What custom blocks add to the major collector's debt.
struct Pressure {
  double share = 0;  // of a cycle
  double bytes = 0;  // whose worth depends on the heap's size when they are charged

  void operator+=(Pressure more) {
    share += more.share;
    bytes += more.bytes;
  }
};

struct Promotion {
  Words words;
  Pressure pressure;  // of the custom blocks among them
};

// What totals cannot tell about a heap, and an exact replay can.
struct Texture {
  double runs_per_dead_block = 0;  // how often dead blocks have a live neighbour
  double pool_words_per_word = 1;  // with free slots and rounding, when the pools were most
  double released_share = 0;       // of the freed words, those whose whole pool was empty
};

// Resident at a fork, and so shared with the parent until it is written.
struct InheritedMemory {
  Bytes all, nursery;
};

struct Statistics {
  std::array<std::uint64_t, minor_cause_names.size()> minors{};
  std::array<std::uint64_t, major_cause_names.size()> majors{};
  std::uint64_t slices = 0;
  std::uint64_t compactions = 0;
  // Of an incremental collector. What is dead as one begins is finalised or cleared as it ends.
  std::uint64_t markings_begun = 0;
  std::uint64_t markings_ended = 0;
  std::uint64_t lost_references = 0;
  std::uint64_t bulk_overflows = 0;  // of the remembered set, inside array primitives
  Words allocated;
  Words promoted;
  Words nursery;  // at its largest, where no one setting gives that
  Words heap;
  Words free;  // in it
  Words peak_heap;
  Words in_long_epochs;    // allocated in epochs that span several collections
  Bytes peak_resident;     // touched pages of both heaps, and off-heap memory
  Bytes step_more;         // what it would rise by, if the heap came close to one more growth step
  Bytes step_less;         // and fall by, if the last step was barely needed
  Words near_whole_cycle;  // the most that a cycle would have marked, which almost ran at once
  Bytes peak_off_heap;
  Bytes deduplicated;            // of strings' contents, over the whole run
  Bytes full_heap;               // resident once all of it is used, where a plan tells that
  Bytes live_room;               // the most live data that it could then keep
  Bytes untouched;               // at the end, of the heap that a plan has committed
  Bytes in_use;                  // at the end, garbage included; of a plan only
  double fullest = 0;            // live data over the room for it, where a plan tells that
  bool out_of_memory = false;    // the rest is then of the run up to that point
  bool stops_when_full = false;  // only a full collection frees old objects
  bool still_grows = false;      // in the second half of a window
  bool live_data_grows = false;  // from its start to its end
  Texture texture;
  InheritedMemory inherited;

  // The counts then start from there. The peaks stay.
  void leave_out(const Statistics& before) {
    std::ranges::transform(minors, before.minors, minors.begin(), std::minus());
    std::ranges::transform(majors, before.majors, majors.begin(), std::minus());
    for (const auto count : {&Statistics::slices, &Statistics::compactions,
                             &Statistics::lost_references, &Statistics::bulk_overflows})
      this->*count -= before.*count;
    for (const auto amount :
         {&Statistics::allocated, &Statistics::promoted, &Statistics::in_long_epochs})
      this->*amount -= before.*amount;
  }

  [[nodiscard]] std::uint64_t minor_collections() const {
    return std::reduce(minors.begin(), minors.end());
  }
  [[nodiscard]] std::uint64_t major_collections() const {
    return std::reduce(majors.begin(), majors.end());
  }
};

}  // namespace gcsim

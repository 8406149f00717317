// What a program asked of its collector, at a boundary between two epochs.
#pragma once

#include <cstdint>
#include <string>

// An installed header, so it finds the others beside it.
#include "epoch.hpp"

namespace gcsim {

enum class EventKind : std::uint8_t {
  off_heap,     // `object` owns `amount` bytes outside the heap
  resource,     // `object` holds `amount` of a resource, of which `limit` is worth a major cycle
  array_fill,   // a large array is about to be filled with `object`
  finaliser,    // `object` must be revived once, for its finaliser
  indirection,  // `object` now stands for its slot 0 (a forced lazy value); never named again
  minor,        // Gc.minor
  slice,        // Gc.major_slice `amount`
  major,        // Gc.major
  full_major,   // Gc.full_major
  compact,      // Gc.compact
  set,          // domain `limit` changed setting `name` to `amount`
  phase_begin,  // phase `name` starts
  phase_end,    // the innermost phase ends
  soft,         // `object` holds its slot 0 only while memory lasts
  window,       // the window opens. The records so far only build the heap as it then was
  ramp_up,      // Gc.ramp_up holds from here if `amount` is 1, and no longer if it is 0
  ramp_down,    // Gc.ramp_down resumes `amount` of the `limit` words that were put off
  fork,         // the process begins here. The records so far are those of its parent
  shareable,    // slot 0 of `object` has the same contents as in any other with this `amount`
};
inline constexpr EventKind last_event_kind = EventKind::shareable;

inline constexpr std::size_t max_name_size = 4096;
// Of an off_heap event for the buffer of an I/O channel.
inline constexpr const char* channel_name = "channel";
// Of a major event that a JVM had for its compiled code, and not for its classes.
inline constexpr const char* code_cache_name = "code";

struct Event {
  EventKind kind{};
  ObjectId object{};  // of an earlier epoch; null if it died within the epoch of its birth
  std::uint64_t amount = 0;
  std::uint64_t limit = 0;
  std::string name{};

  friend bool operator==(const Event&, const Event&) = default;
};

// Takes a trace's records in order.
class TraceSink {
 public:
  virtual ~TraceSink() = default;
  virtual void epoch(const Epoch& epoch) = 0;
  virtual void event(const Event& event) = 0;
};

}  // namespace gcsim

// A collector and its heap, driven by a trace.
#pragma once

#include "heap/clock.hpp"
#include "heap/statistics.hpp"
#include "traces/event.hpp"
#include "traces/metadata.hpp"

namespace gcsim {

// Where the system puts a new mapping. Linux goes down, except in its legacy layout or under
// valgrind.
enum class Mapping : std::uint8_t { downwards, upwards };

enum class Whereabouts : std::uint8_t { freed, young, old };

class Collector : public TraceSink {
 public:
  // A program lets go of a reference's payload, such as a cleaner's action or a weak table's value,
  // once the reference is cleared. A JVM that is being recorded clears next to none, so its trace
  // lacks those writes, and the collector is to make them itself.
  virtual void stand_in_for_cleaners() {}
  virtual void leave_unwritten(const Unwritten& /*shares*/) {}
  virtual void use_clock(const Clock& /*clock*/) {}
  // Does what is due, without waiting for the next record.
  virtual void settle() = 0;
  virtual const Statistics& statistics() = 0;
  virtual Whereabouts find(ObjectId id) = 0;
};

}  // namespace gcsim

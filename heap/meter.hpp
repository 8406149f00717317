// A collector knows nothing of time. It tells a meter what it does and which memory it touches.
#pragma once

#include <concepts>

#include "heap/work.hpp"
#include "traces/units.hpp"

namespace gcsim {

struct HeapUse {
  Words size;
  Words used;
  // Of the collection's CPU time, for which the program waits. Zero for work that runs beside it.
  double stopped_share = 1;
};

template <class M>
concept Meter = requires(M meter, Activity activity, Address address, Bytes size) {
  // If false, the calls that take an address do nothing, and no one need compute one.
  { M::sees_memory } -> std::convertible_to<bool>;
  meter.count(Work{}, std::uint64_t{});
  meter.load(activity, address);
  meter.store(activity, address);
  meter.load(activity, address, size);
  meter.store(activity, address, size);
  // A store that could not be begun before the last miss had ended.
  meter.chase(activity, address);
  meter.allocate_below(address, size);
  // The clock is the program's young allocation so far. Collections do not nest.
  meter.begin(Collection{}, Words{});
  meter.end(HeapUse{});
};

// The memory half of a meter that has no cache model.
struct IgnoresMemory {
  static constexpr bool sees_memory = false;
  void load(Activity, Address, Bytes = {}) {}
  void store(Activity, Address, Bytes = {}) {}
  void chase(Activity, Address) {}
  void allocate_below(Address, Bytes) {}
};

struct NullMeter : IgnoresMemory {
  void count(Work, std::uint64_t) {}
  void begin(Collection, Words) {}
  void end(HeapUse) {}
};

// Where things lie in the simulated process.  The major heap lies below its end.
namespace layout {
inline constexpr Address heap_end{std::uint64_t{1} << 35};
inline constexpr Address nursery = heap_end;
inline constexpr Address page_table = heap_end + Bytes{std::uint64_t{1} << 32};
inline constexpr Address mark_stack = page_table + Bytes{(std::uint64_t{1} << 32) + 0x11000};
inline constexpr Address remembered_set = mark_stack + Bytes{(std::uint64_t{1} << 32) + 0x23000};
inline constexpr Address roots = remembered_set + Bytes{(std::uint64_t{1} << 32) + 0x35000};
}  // namespace layout

}  // namespace gcsim

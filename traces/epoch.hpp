// What a program did between two points at which its roots are known.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

// An installed header, so it finds the others beside it.
#include "sampling.hpp"
#include "units.hpp"

namespace gcsim {

// Objects are numbered in the order in which they appear in the trace.
enum class ObjectId : std::uint64_t {
  null = 0,     // no pointer: an integer, or an empty weak slot
  foreign = 1,  // a pointer out of the heap, to code or static data
  first = 2,
};

constexpr std::uint64_t raw(ObjectId id) { return static_cast<std::uint64_t>(id); }
constexpr ObjectId operator+(ObjectId id, std::uint64_t n) { return ObjectId{raw(id) + n}; }
constexpr bool is_object(ObjectId id) { return id >= ObjectId::first; }

enum class Kind : std::uint8_t {
  scanned,    // every slot is a strong reference
  opaque,     // no slots
  ephemeron,  // slot 0 is data, kept alive only while the other slots, weak keys, all are
  reference,  // slot 0 is weak, and the others are strong (java.lang.ref.Reference)
};

enum class Placement : std::uint8_t {
  young,            // in the nursery, next to the previous young object
  young_after_gap,  // in the nursery, after objects that died within the epoch
  direct,           // straight into the old generation
  carved,           // the next piece of the previous object's direct block (Marshal)
};

// The length of a run of dead objects, to within a quarter. Two codes make one doubling.
struct Gap {
  std::uint8_t code = 0;  // zero if it is not known

  static constexpr Gap of(Words length) {
    const std::uint64_t words = std::max<std::uint64_t>(length.count, 2);
    const int doublings = static_cast<int>(std::bit_width(words)) - 1;
    return {static_cast<std::uint8_t>(2 * doublings + ((words >> (doublings - 1)) & 1))};
  }
  // The middle of those that have its code.
  [[nodiscard]] constexpr Words length() const {
    return Words{(std::uint64_t{5U + 2U * (code & 1U)} << std::min(code / 2, 33)) / 4};
  }
  friend bool operator==(Gap, Gap) = default;
};

struct Object {
  Bytes size;  // header included; at least least_size(slots)
  std::uint32_t slots = 0;
  Kind kind = Kind::scanned;
  Placement placement = Placement::young;
  Gap gap{};  // before one that is young_after_gap

  [[nodiscard]] bool born_young() const { return placement <= Placement::young_after_gap; }
  friend bool operator==(const Object&, const Object&) = default;
};

// A word of header, and references that may be compressed to four bytes.
constexpr Bytes least_size(std::uint32_t slots) {
  return word_size + Bytes{4} * std::max(slots, 2U);
}

// The value that a slot of an earlier epoch's object holds at this epoch's end.
struct Write {
  ObjectId object{};
  ObjectId value{};
  std::uint32_t slot = 0;
  // How often in the epoch a newborn object replaced something older here. Each time adds an
  // entry to a remembered set that keeps duplicates.
  std::uint32_t young_stores = 0;

  friend bool operator==(const Write&, const Write&) = default;
};

// Roots are four arrays, which differ in when a collector has to scan them.
enum class RootArea : std::uint32_t {
  globals,  // static data
  plugins,  // static data of code loaded at run time
  native,   // held by C code or the runtime, and other threads' stacks
  stack,    // the running thread's stack, oldest frame first
};
inline constexpr std::size_t root_areas = 4;

struct RootChange {
  RootArea area{};
  std::uint32_t index = 0;
  ObjectId value{};

  friend bool operator==(const RootChange&, const RootChange&) = default;
};

struct EpochTotals {
  Bytes young_bytes;                // all nursery allocation, whether it survived or not
  std::uint64_t young_objects = 0;  // likewise
  std::uint64_t barriers = 0;       // executions of the write barrier
  Bytes stack_depth;
  // The length of each root array. Slots that an array gains start null.
  std::array<std::uint32_t, root_areas> root_counts{};

  friend bool operator==(const EpochTotals&, const EpochTotals&) = default;
};

// What one of several domains did in an epoch. Each has a nursery of its own.
struct DomainPart {
  std::uint32_t id = 0;  // in order of starting, from zero
  Bytes young_bytes;
  std::uint32_t young_stores = 0;

  friend bool operator==(const DomainPart&, const DomainPart&) = default;
};

struct Domains {
  std::vector<DomainPart> parts{};  // of all that exist, by id. Empty until there is a second
  std::uint32_t cpus = 0;           // that they share. Zero for as many as they need

  friend bool operator==(const Domains&, const Domains&) = default;
};

struct Epoch {
  EpochTotals totals;
  // Survivors and direct allocations. They take the next ids, and may refer to each other.
  std::vector<Object> objects;
  std::vector<ObjectId> slots;  // of all the objects, back to back
  std::vector<Write> writes;
  std::vector<RootChange> root_changes;
  Sampling sampling{};
  Domains domains{};

  // Starts the next epoch. The stack's depth and the root arrays' lengths carry over.
  void clear() {
    totals.young_bytes = Bytes{};
    totals.young_objects = totals.barriers = 0;
    objects.clear();
    slots.clear();
    writes.clear();
    root_changes.clear();
    sampling.clear();
    domains.parts.clear();
    domains.cpus = 0;
  }

  friend bool operator==(const Epoch&, const Epoch&) = default;
};

inline constexpr Bytes max_object_size{(std::uint64_t{1} << 31) - 8};
inline constexpr Bytes max_epoch_allocation{std::uint64_t{1} << 36};
inline constexpr std::uint32_t max_roots = 1U << 27;  // in each area
inline constexpr std::size_t max_domains = 4096;      // at once

}  // namespace gcsim

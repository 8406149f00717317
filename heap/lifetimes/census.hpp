// What is in a trace: allocation, sizes, survival by age, writes and events.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "heap/lifetimes/pass.hpp"

namespace gcsim {

struct Census {
  struct SizeClass {
    std::uint64_t objects = 0;
    Bytes bytes;
  };
  struct Survival {
    Bytes age;     // young allocation since the object's own
    double share;  // of young bytes that are still reachable then
  };

  std::uint64_t young_objects = 0;
  std::uint64_t direct_objects = 0;
  std::uint64_t barriers = 0;
  std::uint64_t writes = 0;
  std::uint64_t root_changes = 0;
  Bytes deepest_stack;
  Bytes off_heap;
  Bytes live_at_end;
  Bytes peak_live;
  std::map<std::uint64_t, SizeClass> sizes;  // by the power of two that bounds them
  std::vector<Survival> survival;
  std::map<std::string, std::uint64_t> events;
};

// Fills in `census`, which must be empty.
std::unique_ptr<LifeObserver> census_taker(Census& census);

}  // namespace gcsim

// A trace's census, with lifetimes by the rules of its runtime.
#pragma once

#include "heap/lifetimes/census.hpp"
#include "sim/runtime.hpp"

namespace gcsim {

inline Census take_census(const Trace& trace, const Progress& progress = {}) {
  Census census;
  find_lifetimes(trace, trace.model().runtime().life_rules(), {census_taker(census).get()},
                 progress);
  return census;
}

}  // namespace gcsim

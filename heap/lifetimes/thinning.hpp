// Reduces a trace to a sample of its objects' lives, on which a plan runs many times faster.
//
// Every so many bytes, one object stands for them all, as a block without pointers. A root holds it
// from its birth to its death. If an older dead object can drag it along (see Life::anchor), a
// holder of that age points to it, so that this happens just when the holder was promoted.
#pragma once

#include <memory>

#include "heap/lifetimes/pass.hpp"

namespace gcsim {

// Writes the sample to `output`, as a trace.
// The ending's `recorder` map gets the "objects", "slots" and "pointers" that a word stands for.
std::unique_ptr<LifeObserver> thinner(const TraceFile& trace, const std::filesystem::path& output,
                                      Bytes grain);

}  // namespace gcsim

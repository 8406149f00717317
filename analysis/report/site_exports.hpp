// The stacks that cost GC time, in the formats of other profilers.
#pragma once

#include "analysis/sites/site.hpp"

namespace gcsim {

// A line for each stack, outermost frame first, with its GC time in microseconds.
std::string folded_stacks_of(const SiteProfile& profile);
// pprof's profile.proto, not compressed.
std::string pprof_of(const SiteProfile& profile);

}  // namespace gcsim

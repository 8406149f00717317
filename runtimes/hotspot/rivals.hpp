// ZGC and Shenandoah have no model, and compete in a tuning by real runs.
#pragma once

#include "sim/runtime.hpp"

namespace gcsim::hotspot {

std::vector<Model> rivals_of(const Family& family);

// See Runtime::concurrent_rivals and Runtime::foresee_memory.
std::vector<Scenario> sized_rivals(std::span<const Model> rivals, const Usage& usage,
                                   const Result& run, const HeapNeeds& needs);
void foresee_rivals_memory(Result& run, const HeapNeeds& needs);

}  // namespace gcsim::hotspot

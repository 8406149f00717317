// Turns what a sweep was asked for into each model's grid.
#pragma once

#include "analysis/sweep/request.hpp"

namespace gcsim {

// The least heap that the programs run in, with each scenario's other settings.
using MinimumHeaps = std::function<std::vector<Bytes>(std::span<const Scenario>)>;

struct Scenarios {
  std::vector<Scenario> grid;  // each model's in turn
  // Of collectors whose heap is fixed, and of any whose heap was given as a multiple, as in
  // heap=1.5x.
  std::map<std::string_view, Bytes> minimum_heaps;
};

// A setting that only some of the models have applies to those. Throws UsageError.
Scenarios scenarios_of(const SweepPlan& request, const TraceHeader& first,
                       const MinimumHeaps& minimum_heaps);

}  // namespace gcsim

// Runs a trace through a collector, object by object.
#pragma once

#include "heap/collector.hpp"
#include "heap/models.hpp"
#include "heap/statistics.hpp"
#include "sim/phases.hpp"
#include "traces/reader.hpp"

namespace gcsim {

struct CacheModel {
  MemoryGeometry geometry;
  unsigned sampling;
};

struct Machine {
  std::optional<CacheModel> cache;
  Mapping mapping = Mapping::downwards;
};

// What happened, with no price on it yet.
struct Outcome {
  Statistics statistics;
  Accounts accounts;
  Settings settings;  // in force at the end
  Settings set_by_program;
  std::vector<PhaseOutcome> phases{};  // if there are marks or slices
};

struct Scenario {
  const Model* model;
  Settings pinned{};
  std::size_t slices = 0;  // of allocation, to report in place of the marked phases
};

Outcome replay(const TraceFile& trace, const Scenario& scenario, const Machine& machine,
               const CollectionObserver& observer = {}, const Progress& progress = {});

}  // namespace gcsim

// Runs a trace through a collector, object by object.
#pragma once

#include "heap/models.hpp"
#include "heap/statistics.hpp"
#include "sim/meters.hpp"
#include "traces/reader.hpp"

namespace gcsim {

struct CacheModel {
  MemoryGeometry geometry;
  unsigned sampling;
};

// What happened, with no price on it yet.
struct Outcome {
  Statistics statistics;
  Accounts accounts;
  Settings settings;  // in force at the end
  Settings set_by_program;
};

struct Scenario {
  const Model* model;
  Settings pinned{};
};

Outcome replay(const TraceFile& trace, const Scenario& scenario,
               const std::optional<CacheModel>& cache, const CollectionObserver& observer = {},
               const Progress& progress = {});

}  // namespace gcsim

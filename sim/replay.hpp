// Runs a trace through a collector, object by object.
#pragma once

#include "heap/collector.hpp"
#include "heap/statistics.hpp"
#include "sim/model.hpp"
#include "sim/phases.hpp"
#include "traces/reader.hpp"

namespace gcsim {

struct Profile;

struct CacheModel {
  MemoryGeometry geometry;
  unsigned sampling;
};

struct Machine {
  std::optional<CacheModel> cache;
  Mapping mapping = Mapping::downwards;
  const Profile* profile = nullptr;  // for a model that asks a clock. Null for the shipped one
};

// What happened, with no price on it yet.
struct Outcome {
  Statistics statistics;
  Accounts accounts;
  Settings settings;  // in force at the end
  Settings set_by_program;
  std::vector<PhaseOutcome> phases{};  // if there are marks or slices
};

// Reads the trace into `input`, in place of the replay. It may change records, and watch the heap.
using Feeder = std::function<void(TraceSink& input, Collector& collector)>;

Outcome replay(const Trace& trace, const Scenario& scenario, const Machine& machine,
               const CollectionObserver& observer = {}, const Progress& progress = {},
               const Feeder& feeder = {});

}  // namespace gcsim

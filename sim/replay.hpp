// Runs a trace through a collector, object by object.
#pragma once

#include "heap/collector.hpp"
#include "heap/statistics.hpp"
#include "sim/model.hpp"
#include "sim/phases.hpp"
#include "traces/binary/reader.hpp"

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

// The full collection that a window's garbage in the old generation is heading for.
struct ComingCollection {
  Ledger ledger;
  double stopped_share = 0;  // zero if there is none
  double progress = 0;       // towards it, since the last. The accounts hold this part of it
};

// What happened, with no price on it yet.
struct Outcome {
  Statistics statistics;
  Accounts accounts;
  Settings settings;  // in force at the end
  Settings set_by_program;
  std::vector<PhaseOutcome> phases{};  // if there are marks or slices
  ComingCollection coming{};
};

// Reads the trace into `input`, in place of the replay. It may change records, and watch the heap.
using Feeder = std::function<void(TraceSink& input, Collector& collector)>;

Outcome replay(const Trace& trace, const Scenario& scenario, const Machine& machine,
               const CollectionObserver& observer = {}, const Progress& progress = {},
               const Feeder& feeder = {});

}  // namespace gcsim

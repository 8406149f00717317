// Makes what the Gc module returns describe a plain run. Words allocated are right as they are.
#pragma once

#include "runtimes/ocaml/guest/vm/values.hpp"
#include "traces/record/shared/shared_memory.hpp"

namespace gcsim::record::ocaml {

// The result of Gc.counters, which a Gc.stat begins with too.
void show_counters(Value counters, const PlainHeap& heap);
// Just after a full collection, the real live data is the plain run's to the word.
void show_statistics(Value statistics, const PlainHeap& heap, bool live_is_exact);

}  // namespace gcsim::record::ocaml

// A model that runs beside a program while it is recorded, so that the program can be shown the
// heap that a plain run would have.
#pragma once

#include <memory>

#include "traces/event.hpp"
#include "traces/metadata.hpp"
#include "traces/record/shared/shared_memory.hpp"

namespace gcsim::record {

class Companion : public TraceSink {
 public:
  virtual PlainHeap heap() = 0;
};

using CompanionMaker = std::unique_ptr<Companion> (*)(const TraceHeader&);

}  // namespace gcsim::record

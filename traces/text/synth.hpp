// Synthetic workloads whose answers are known by construction.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "traces/event.hpp"
#include "traces/metadata.hpp"

namespace gcsim {

struct SynthOptions {
  std::string pattern;
  Bytes allocation;  // the workload stops after the step that reaches this
  Bytes live;        // of a queue, table or tree; kept between one element and `allocation`
  std::uint64_t seed = 0;
};

struct SynthAnswers {
  Bytes allocated_bytes;
  Bytes live_bytes;  // reachable at the end
};

struct SynthPattern {
  std::string_view name;
  std::string_view help;
};

std::vector<SynthPattern> synth_patterns();
TraceHeader synth_header(const SynthOptions& options);

// The same options give the same records on every platform. An epoch refers only to its own
// objects and to those reachable at its start, so a collection is safe at any boundary.
SynthAnswers synthesize(const SynthOptions& options, TraceSink& sink);

}  // namespace gcsim

// What a trace says about itself, before and after its records.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// An installed header, so it finds the others beside it.
#include "units.hpp"

namespace gcsim {

// By the runtime's own names, in the runtime's own units.
using Settings = std::map<std::string, std::uint64_t, std::less<>>;

struct TraceHeader {
  std::string runtime;                 // "ocaml-4.13", or "synthetic" or "imported"
  std::vector<std::string> command{};  // by default, only the words that are safe to share
  Settings settings{};                 // in force when the program started
  std::string arguments_digest{};      // of the other words
};

// What only the end of a recording can tell.
struct TraceEnding {
  bool complete = true;                     // false if the trace stops before the program did
  std::optional<double> mutator_seconds{};  // CPU time outside the collector and the recorder
  std::optional<Bytes> other_memory{};      // resident, and not managed by the collector
  // What the recorder handled and how long that took, which shows how fast the machine was.
  std::map<std::string, double> recorder{};
  std::vector<std::string> warnings{};
};

struct TraceSummary {
  std::uint64_t epochs = 0;
  std::uint64_t objects = 0;  // those with an id
  Bytes young_bytes;
  Bytes direct_bytes;
  TraceEnding ending;
};

std::string to_json_text(const TraceHeader& header);
std::string to_json_text(const TraceSummary& summary);
TraceHeader parse_trace_header(std::string_view json);
TraceSummary parse_trace_summary(std::string_view json);

}  // namespace gcsim

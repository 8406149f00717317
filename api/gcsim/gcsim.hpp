// gcsim as a library: read and write traces, replay, sweep. See docs/library.md.
//
// Every function throws std::runtime_error, with the message that the command line would print.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "traces/event.hpp"
#include "traces/metadata.hpp"

#define GCSIM_API [[gnu::visibility("default")]]

namespace gcsim {

// Gives each of the trace's records to the sink, in order.
GCSIM_API TraceHeader read_trace(const std::filesystem::path& path, TraceSink& sink);

// The file appears only if `produce` returns.
GCSIM_API void write_trace(const std::filesystem::path& path, const TraceHeader& header,
                           const std::function<void(TraceSink&)>& produce);

// Each is spelled as the flag of that name is, and may be left empty.
struct Options {
  std::string model{};
  std::string set{};  // "s=1M,o=200"
  std::filesystem::path baseline{};
  std::filesystem::path profile{};
  bool cache_model = true;
  bool partial = false;  // for a sweep
};

struct Prediction {
  std::string model;
  Settings settings;
  std::map<std::string, double> figures;  // by the JSON's section and key: "time.gc_share"
  bool out_of_memory = false;
  std::vector<std::string> warnings;
};

GCSIM_API Prediction replay_trace(const std::filesystem::path& trace, const Options& options = {});

struct SweptGrid {
  std::vector<Prediction> points;
  std::vector<std::size_t> frontier;    // of time against memory
  std::optional<std::size_t> best;      // absent if no point is within the limit
  std::vector<std::string> warnings{};  // about the sweep as a whole, and its best point
};

// Each of `vary` is an axis, as in "s=32k..8M:25". Without any, it takes the model's own grid.
GCSIM_API SweptGrid sweep_trace(const std::filesystem::path& trace,
                                const std::vector<std::string>& vary, const Options& options = {},
                                std::optional<Bytes> max_memory = {});

}  // namespace gcsim

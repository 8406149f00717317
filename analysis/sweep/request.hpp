// All that decides a sweep's answer. Each shard carries it, so that merging needs no options.
#pragma once

#include <cmath>

#include <string>
#include <vector>

#include "sim/predictor.hpp"
#include "traces/json_fwd.hpp"

namespace gcsim {

struct Limits {
  Figure memory_bytes;
  Figure pause_seconds;

  // Above one if a limit is broken.
  [[nodiscard]] double excess(const Result& result) const {
    if (result.out_of_memory) return HUGE_VAL;
    return std::max(memory_bytes ? *result.memory.peak_resident_bytes / *memory_bytes : 0,
                    pause_seconds ? *result.pauses.max_seconds / *pause_seconds : 0);
  }
};

struct SweepRequest {
  std::vector<std::string> traces;
  std::vector<Result> baselines;    // none, or one for each trace
  std::vector<std::string> models;  // empty: the recorded run's
  std::string match;                // a model, whose memory at the recorded settings is a limit
  std::vector<std::string> set;     // as typed, and so is `vary`
  std::vector<std::string> vary;
  bool exact = false;
  Limits limits;
  PredictionOptions options;
};

// Of "20ms". Throws UsageError.
double parse_seconds(const std::string& text);

Json to_json(const SweepRequest& request);
SweepRequest request_from_json(const Json& in);

}  // namespace gcsim

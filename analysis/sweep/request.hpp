// All that decides a sweep's answer. Each shard carries it, so that merging needs no options.
#pragma once

#include <string>
#include <vector>

#include "sim/predictor.hpp"
#include "traces/json_fwd.hpp"

namespace gcsim {

inline double top_of_memory(const Result& it) {
  return it.memory.peak_resident_bytes_high.value_or(*it.memory.peak_resident_bytes);
}
inline double top_of_longest_pause(const Result& it) {
  return it.pauses.max_seconds_high.value_or(*it.pauses.max_seconds);
}

struct Limits {
  Figure memory_bytes;
  Figure pause_seconds;

  // Above one if a limit is broken. A prediction is held to it by the top of its range.
  [[nodiscard]] double excess(const Result& result) const;
};

struct SweepRequest {
  std::vector<std::string> traces;
  std::vector<std::vector<Result>> baselines;  // none, or one for each trace
  std::vector<std::string> models;             // empty: the recorded run's
  std::string match;             // a model, whose memory at the recorded settings is a limit
  std::vector<std::string> set;  // as typed, and so is `vary`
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

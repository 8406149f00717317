// All that decides a sweep's answer. Each shard carries it, so that merging needs no options.
#pragma once

#include <string>
#include <vector>

#include "analysis/advice/goal.hpp"
#include "analysis/inference/predictor.hpp"
#include "traces/json_fwd.hpp"

namespace gcsim {

struct SweepPlan {
  std::vector<std::string> traces;
  std::vector<std::vector<Result>> baselines;  // none, or one for each trace
  std::vector<std::string> models;             // empty: the recorded run's
  std::string match;             // a model, whose memory at the recorded settings is a limit
  std::vector<std::string> set;  // as typed, and so is `vary`
  std::vector<std::string> vary;
  bool exact = false;
  Goal goal;
  PredictionOptions options;
  bool partial = false;  // allows a trace that is not of a whole, sound run
};

// Of "20ms". Throws UsageError.
double parse_seconds(const std::string& text);
Objective parse_objective(const std::string& text);

// The limits that are given.
Json to_json(const Goal& goal);
Json to_json(const SweepPlan& request);
SweepPlan request_from_json(const Json& in);

}  // namespace gcsim

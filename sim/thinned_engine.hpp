// The fast engine of hotspot-serial on a large trace: a replay of a sample of its lives.
#pragma once

#include "sim/predictor.hpp"

namespace gcsim {

// MMTk's spaces depend on objects' sizes, and its barriers on their pointers, which a sample lacks.
bool is_worth_thinning(const Model& model, const TraceFile& trace);
Bytes thinning_grain(const TraceFile& trace);

class ThinnedEngine {
 public:
  // `thinned` is from thin_trace. Times are scaled to `exact`, a prediction for the whole trace.
  ThinnedEngine(const std::filesystem::path& thinned, const Predictor& whole, const Result& exact);

  [[nodiscard]] Result estimate(const Scenario& scenario) const;

 private:
  TraceFile trace_;
  Predictor predictor_;
  const Predictor& whole_;
};

}  // namespace gcsim

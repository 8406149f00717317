// Puts a time on what a replay counted.
#pragma once

#include "sim/baseline.hpp"
#include "sim/scale.hpp"

namespace gcsim {

struct PredictionOptions {
  Profile profile;
  bool cache_model = true;
  unsigned cache_sampling = 8;
};

class Predictor {
 public:
  Predictor(const TraceFile& trace, PredictionOptions options);

  // Takes the mutator's time from a measured run, and scales the collector's to it.
  void scale_to(const Result& baseline, const Progress& progress = {});

  [[nodiscard]] const TraceFile& trace() const { return trace_; }
  [[nodiscard]] const std::optional<Result>& baseline() const { return baseline_; }

  [[nodiscard]] Result predict(const Scenario& scenario, const Progress& progress = {}) const;

  // All but the pauses, which have to be seen one by one.
  [[nodiscard]] Result price(const Scenario& scenario, const Outcome& outcome) const;

 private:
  [[nodiscard]] std::optional<CacheModel> cache() const;
  [[nodiscard]] const PriceList& prices() const;
  [[nodiscard]] double seconds(const Ledger& ledger) const;
  void add_warnings(Result& result) const;
  void add_costs(const Accounts& accounts, Result& result) const;

  const TraceFile& trace_;
  PredictionOptions options_;
  Scale scale_;
  std::optional<Result> baseline_;
};

}  // namespace gcsim

// Puts a time on what a replay counted.
#pragma once

#include "sim/profile.hpp"
#include "sim/replay.hpp"
#include "sim/result.hpp"

namespace gcsim {

struct PredictionOptions {
  Profile profile;
  bool cache_model = true;
  unsigned cache_sampling = 8;
};

// How one program's time relates to the profile's prices.
struct Scale {
  std::array<double, collection_kinds> collections{1, 1, 1, 1};
  double mutator_seconds = 0;  // the part that no setting changes
  double other_bytes = 0;      // resident memory that the collector does not manage
};

class Predictor {
 public:
  Predictor(const TraceFile& trace, PredictionOptions options);

  [[nodiscard]] Result predict(const Scenario& scenario, const Progress& progress = {}) const;

  // All but the pauses, which have to be seen one by one.
  [[nodiscard]] Result price(const Scenario& scenario, const Outcome& outcome) const;

 private:
  [[nodiscard]] std::optional<CacheModel> cache() const;
  [[nodiscard]] const PriceList& prices() const;
  [[nodiscard]] double seconds(const Ledger& ledger) const;
  void add_costs(const Accounts& accounts, Result& result) const;

  const TraceFile& trace_;
  PredictionOptions options_;
  Scale scale_;
};

}  // namespace gcsim

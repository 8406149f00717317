// Puts a time on what a replay counted.
#pragma once

#include "sim/scale.hpp"

namespace gcsim {

struct PredictionOptions {
  Profile profile;
  bool cache_model = true;
  unsigned cache_sampling = 8;
  bool is_for_search = false;  // which asks for hundreds of estimates, and corrects them by runs
};

// A collection on the predicted run's clock of CPU seconds.
struct TimedCollection {
  Collection kind;
  double start;
  double seconds;
  HeapUse heap;
};
using TimelineObserver = std::function<void(const TimedCollection&)>;

// A collection, before any scale.
struct PricedCollection {
  Collection kind;
  Words clock;  // the young allocation before it
  double seconds;
  double stopped_share;
};

struct Replayed {
  Outcome outcome;
  Result::PauseFigures pauses;  // these have to be priced one by one, as they happen
  double minor_in_longest = 0;  // the share of the longest pause that a minor collection can be
  double stopped_share = 1;     // the length of all pauses, over the collector's CPU time
};

class Pricer {
 public:
  Pricer(const Trace& trace, PredictionOptions options);

  // `priced` is its own result for the setting that `wanted` is of.
  void scale_to_match(const Model& model, const Result& priced, Result wanted);

  [[nodiscard]] const Trace& trace() const { return trace_; }
  [[nodiscard]] const PredictionOptions& options() const { return options_; }
  [[nodiscard]] const Scale& scale() const { return scale_; }
  [[nodiscard]] double seconds(const Model& model, const Ledger& ledger) const;

  [[nodiscard]] Replayed run(const Scenario& scenario, const Progress& progress = {},
                             const TimelineObserver& timeline = {}, const Feeder& feeder = {},
                             std::vector<PricedCollection>* log = nullptr) const;
  // What `run` would give, from that of a pricer which differs only in its scale.
  [[nodiscard]] Replayed run_again(Outcome outcome, std::span<const PricedCollection> log) const;
  [[nodiscard]] Result price_by_scale(const Scenario& scenario, const Replayed& replayed) const;
  // For a model that has a SteadyState.
  void add_steady_memory(const Model& model, const Summary& fullest, Result& result) const;

 private:
  [[nodiscard]] double resident(Bytes managed) const {
    return managed.real() * scale_.resident + scale_.other_bytes;
  }
  [[nodiscard]] Machine machine() const;
  [[nodiscard]] const PriceList& prices(const Model& model) const;
  void add_costs(const Model& model, const Accounts& accounts, double mutator_seconds,
                 Result& result) const;
  void add_phases(const Model& model, std::span<const PhaseOutcome> phases, Result& result) const;

  const Trace& trace_;
  PredictionOptions options_;
  Scale scale_;
};

}  // namespace gcsim

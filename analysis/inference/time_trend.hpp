// How far measured minor, major and mutator time are from the predicted, at any setting.
//
// Note [shared noise]. The logarithm of each ratio is a smooth function of the Place, plus noise.
// Most noise is the machine's speed at the time, and is the same in all three. The mutator's true
// error changes little with the setting, so a run in which all three are slow is put down to the
// machine, and only the way in which they differ corrects the model. At a measured setting the
// times are therefore the measured ones, less that noise.
#pragma once

#include <array>
#include <optional>

#include "analysis/inference/observation.hpp"
#include "analysis/inference/posterior.hpp"
#include "sim/runtime.hpp"

namespace gcsim {

// Minor, major and mutator, in that order.
using TimeParts = std::array<double, 3>;
TimeParts time_parts(const Result& result);

class TimeTrend {
 public:
  TimeTrend(std::span<const Observation> observations, ErrorRange without, ErrorRange with_one);

  [[nodiscard]] TimeParts factors(const Place& place) const;
  [[nodiscard]] TimeParts corrected(const Result& predicted) const;

  // These are standard deviations. The first is in seconds, and the others are relative.
  [[nodiscard]] double change_deviation(const Result& from, const Result& to) const;
  [[nodiscard]] double ratio_deviation(const Result& result) const;   // of GC over mutator time
  [[nodiscard]] double noise() const { return seen_.front().speed; }  // of the first observation

 private:
  // The errors at a place, each with a weight. A quantity is a sum of these.
  struct Term {
    const Place& place;
    TimeParts weights;
  };

  struct Seen {
    Place place;
    TimeParts predicted, measured;
    TimeParts apart;  // the error at this place alone
    double speed;     // its shared noise
  };

  [[nodiscard]] double covariance(const Term& one, const Term& other) const;
  [[nodiscard]] std::vector<double> links(const Term& term) const;
  [[nodiscard]] std::optional<std::size_t> observation_at(const Place& place) const;
  [[nodiscard]] double deviation(std::initializer_list<Term> quantity) const;
  void fit(const std::vector<double>& ratios);
  void widen_drift(const Observation& it);
  [[nodiscard]] double log_slowness(std::size_t observation) const;

  double level_;     // of each part's error, whatever the setting
  TimeParts drift_;  // of its change with the setting
  std::vector<Seen> seen_;
  Posterior posterior_;
};

}  // namespace gcsim

// The gap between a prediction and the truth, at any setting, given what has been seen of it.
//
// Note [one model]. The logarithm of real over predicted is a Gaussian process over settings, and
// each run sees it through noise. The part of that noise which is the machine's speed is the same
// in minor, major and mutator time, so a run in which all are slow corrects nothing.
//
// Note [heavy tails]. The prior's sizes are only what is usual. The drift, the noise, each
// setting's roughness and each run's speed have a scale of their own, which the observations can
// stretch. So one wild run or one badly modelled setting explains itself, and moves the others
// little.
#pragma once

#include <memory>
#include <span>

#include "analysis/inference/observation.hpp"
#include "analysis/inference/prior.hpp"

namespace gcsim {

// One run, or the middle of several.
struct Sighting {
  struct Figure {
    std::size_t index;    // in the prior
    double ratio = 0;     // its logarithm
    double on_speed = 0;  // how much of the machine's slowness shows in that
  };

  Place place;
  std::vector<Figure> figures;
  double runs = 1;
};

// A weighted sum of the gaps at some places.
struct Term {
  Place place;
  std::vector<double> weights;  // by figure
};

// The deviations that hold nine in ten: of Cauchy's distribution, and of the errors in pauses. The
// second is the least at which 19 in 20 of the development programs' longest pauses keep their top.
inline constexpr double heavy_tails = 6.314, lighter_tails = 5.5;

class ErrorModel {
 public:
  ErrorModel(Prior prior, std::span<const Sighting> seen);

  // The expected real over predicted, by figure.
  [[nodiscard]] std::vector<double> factors(const Place& place) const;
  // As it will be once `planned` have been seen too, whatever they show.
  [[nodiscard]] double deviation(std::span<const Term> quantity,
                                 std::span<const Sighting> planned = {}) const;
  // What its error stays within nine times in ten, heavy tails included.
  [[nodiscard]] double range(std::span<const Term> quantity, double tails = heavy_tails) const;
  // These two are of one more run.
  [[nodiscard]] double noise(std::size_t figure) const;
  [[nodiscard]] double speed() const;

  // At the likeliest scales, and with their own unlikeliness.
  [[nodiscard]] double log_likelihood() const;

 private:
  class Process;
  std::shared_ptr<const Process> process_;
};

}  // namespace gcsim

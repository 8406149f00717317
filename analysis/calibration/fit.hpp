// Fits a profile's prices to the probes and the experiments.
#pragma once

#include <span>

#include "analysis/calibration/experiments.hpp"
#include "sim/machine/profile.hpp"

namespace gcsim {

// How far the fitted prices are from the experiments, as fractions.
struct FitQuality {
  std::string what;
  std::size_t equations;
  double median_error;
  double p90_error;
};

// Carries a profile over to a machine with other latencies.
void adopt_latencies(Profile& profile, const Latencies& latencies);

// The profile's prices are the prior, and are replaced. `doubt` is how far one of them is
// expected to move apart from the others, as a logarithm.
std::vector<FitQuality> fit_profile(Profile& profile, std::span<const Experiment> experiments,
                                    double doubt = 0.25);

}  // namespace gcsim

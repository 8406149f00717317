// What the experiments say of the prices.
#pragma once

#include <span>

#include "analysis/calibration/experiments.hpp"
#include "analysis/calibration/least_squares.hpp"
#include "sim/machine/prices.hpp"

namespace gcsim {

// How far a real program's level of cost may be from its prices.
inline constexpr double level_error = 0.1;

// In the order of an equation's terms.
template <class Amount>
std::vector<double*> coefficients(Prices<Amount>& prices) {
  std::vector<double*> all;
  for (double& price : prices.work) all.push_back(&price);
  for (auto& activity : prices.stalls) {
    for (double& price : activity) all.push_back(&price);
  }
  return all;
}

// The unit of each is the size of its target.
std::vector<Equation> instruction_equations(std::span<const Experiment> experiments);
std::vector<Equation> collector_time_equations(std::span<const Experiment> experiments,
                                               double hertz);

// For the level of each experiment's times, and for how they change with the settings.
Equations time_equations(std::span<const Experiment> experiments, double hertz);

}  // namespace gcsim

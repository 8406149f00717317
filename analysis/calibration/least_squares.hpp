// Non-negative least squares, drawn towards what was believed before.
#pragma once

#include <vector>

namespace gcsim {

struct Equation {
  std::vector<double> terms;
  double target;
  double unit;  // an error of this size counts as one
};

// Minimises the squared errors plus `stiffness` times the squared relative departures from
// `prior`. A coefficient that no equation involves keeps its prior, and a zero prior stays zero.
std::vector<double> fit_non_negative(const std::vector<Equation>& equations,
                                     const std::vector<double>& prior, double stiffness);

// Each equation's error, in its unit.
std::vector<double> residuals(const std::vector<Equation>& equations,
                              const std::vector<double>& solution);

}  // namespace gcsim

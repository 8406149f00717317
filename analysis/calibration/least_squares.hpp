// Least squares over positive unknowns, drawn towards what was believed before.
#pragma once

#include <functional>
#include <vector>

namespace gcsim {

struct Equation {
  std::vector<double> terms;
  double target;
  double unit;  // an error of this size counts as one
};

// They may be linear only near the solution so far, which is given.
using Equations = std::function<std::vector<Equation>(const std::vector<double>&)>;

// All unknowns may move from `prior` by one factor, at next to no cost. Beyond that, one that
// moves by a factor of exp(doubt) counts as an error of one. A zero prior stays zero.
std::vector<double> fit_positive(const Equations& equations, const std::vector<double>& prior,
                                 double doubt);

// Each equation's error, in its unit.
std::vector<double> residuals(const std::vector<Equation>& equations,
                              const std::vector<double>& solution);

}  // namespace gcsim

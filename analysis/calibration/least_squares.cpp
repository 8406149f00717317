#include "analysis/calibration/least_squares.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gcsim {

std::vector<double> residuals(const std::vector<Equation>& equations,
                              const std::vector<double>& solution) {
  std::vector<double> errors;
  errors.reserve(equations.size());
  for (const Equation& it : equations) {
    errors.push_back(
        (std::inner_product(it.terms.begin(), it.terms.end(), solution.begin(), 0.0) - it.target) /
        it.unit);
  }
  return errors;
}

// The problem is convex and small, so exact steps along one coordinate at a time solve it.
std::vector<double> fit_non_negative(const std::vector<Equation>& equations,
                                     const std::vector<double>& prior, double stiffness) {
  constexpr int max_sweeps = 20'000;
  std::vector<double> solution = prior;
  std::vector<double> errors = residuals(equations, solution);
  double largest_step = 1;
  for (int sweep = 0; sweep < max_sweeps && largest_step > 1e-9; ++sweep) {
    largest_step = 0;
    for (std::size_t j = 0; j < prior.size(); ++j) {
      if (prior[j] == 0) continue;
      double curvature = stiffness / (prior[j] * prior[j]);
      double slope = curvature * (solution[j] - prior[j]);
      for (std::size_t i = 0; i < equations.size(); ++i) {
        const double term = equations[i].terms[j] / equations[i].unit;
        curvature += term * term;
        slope += term * errors[i];
      }
      const double step = std::max(-solution[j], -slope / curvature);
      solution[j] += step;
      for (std::size_t i = 0; i < equations.size(); ++i)
        errors[i] += step * equations[i].terms[j] / equations[i].unit;
      largest_step = std::max(largest_step, std::abs(step) / prior[j]);
    }
  }
  return solution;
}

}  // namespace gcsim

#include "analysis/calibration/least_squares.hpp"

#include <Eigen/Cholesky>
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

// By Gauss-Newton steps in the logarithms. The last unknown is the common factor.
std::vector<double> fit_positive(const Equations& equations, const std::vector<double>& prior,
                                 double doubt) {
  using Eigen::Map, Eigen::MatrixXd, Eigen::VectorXd;
  constexpr int most_steps = 100;
  constexpr double longest_step = 0.7, common_doubt = 10;
  const Eigen::Index size = std::ssize(prior);
  VectorXd stiffness = VectorXd::Constant(size + 1, 1 / (doubt * doubt));
  stiffness[size] = 1 / (common_doubt * common_doubt);

  VectorXd moved = VectorXd::Zero(size + 1);
  std::vector<double> solution = prior;
  Map<VectorXd> values(solution.data(), size);
  for (int steps = 0; steps < most_steps; ++steps) {
    MatrixXd curvature = stiffness.asDiagonal();
    VectorXd descent = -stiffness.cwiseProduct(moved);
    for (const Equation& it : equations(solution)) {
      VectorXd slope(size + 1);
      slope.head(size) = Map<const VectorXd>(it.terms.data(), size).cwiseProduct(values) / it.unit;
      slope[size] = slope.head(size).sum();
      curvature += slope.lazyProduct(slope.transpose());
      descent += slope * (it.target / it.unit - slope[size]);
    }
    const VectorXd step = curvature.llt().solve(descent);
    const double length = step.cwiseAbs().maxCoeff();
    moved += step / std::max(1.0, length / longest_step);
    values = Map<const VectorXd>(prior.data(), size).array() *
             (moved.head(size).array() + moved[size]).exp();
    if (length < 1e-6) break;
  }
  return solution;
}

}  // namespace gcsim

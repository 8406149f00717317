#include "analysis/calibration/least_squares.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

namespace gcsim {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

constexpr double slack = 1e-12;  // a stiffness that leaves the equations to decide

std::vector<Equation> equations_of(const std::vector<double>& truth, std::uint64_t seed,
                                   double noise = 0) {
  std::mt19937_64 random(seed);
  std::uniform_real_distribution<double> uniform;
  std::vector<Equation> equations(200, {std::vector<double>(truth.size()), 0, 1});
  for (Equation& it : equations) {
    for (double& term : it.terms) term = uniform(random);
    it.target = std::inner_product(truth.begin(), truth.end(), it.terms.begin(), 0.0) +
                noise * (2 * uniform(random) - 1);
  }
  return equations;
}

TEST(LeastSquares, RecoversKnownCoefficients) {
  const std::vector<double> truth{3, 0.5, 40, 0, 7};
  const std::vector<double> prior(truth.size(), 10);
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    EXPECT_THAT(fit_non_negative(equations_of(truth, seed), prior, slack),
                testing::Pointwise(DoubleNear(1e-5), truth));
    EXPECT_THAT(fit_non_negative(equations_of(truth, seed, 0.5), prior, slack),
                testing::Pointwise(DoubleNear(0.4), truth));
  }
}

// Clipping the unconstrained solution would leave a slope in the other coefficients.
TEST(LeastSquares, FindsTheBestFitThatIsNotNegative) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const std::vector<Equation> equations = equations_of({5, -2, 3}, seed);
    const std::vector<double> solution = fit_non_negative(equations, {1, 1, 1}, slack);
    const std::vector<double> errors = residuals(equations, solution);
    std::array<double, 3> slopes{};
    for (std::size_t i = 0; i < equations.size(); ++i) {
      for (std::size_t j = 0; j < slopes.size(); ++j)
        slopes[j] += errors[i] * equations[i].terms[j];
    }
    EXPECT_THAT(solution, ElementsAre(testing::Gt(0), 0, testing::Gt(0)));
    EXPECT_THAT(slopes, ElementsAre(DoubleNear(0, 1e-4), testing::Gt(0), DoubleNear(0, 1e-4)));
  }
}

TEST(LeastSquares, UnitsWeighTheEquations) {
  const std::vector<Equation> equations{{{1}, 10, 1}, {{1}, 20, 2}};
  EXPECT_THAT(fit_non_negative(equations, {1}, slack), ElementsAre(DoubleNear(12, 1e-6)));
  EXPECT_THAT(residuals(equations, {12}), ElementsAre(2, -4));
}

TEST(LeastSquares, StiffnessDrawsTowardsThePrior) {
  const std::vector<Equation> equations{{{1}, 20, 10}};
  EXPECT_THAT(fit_non_negative(equations, {10}, 1), ElementsAre(DoubleNear(15, 1e-6)));
  EXPECT_THAT(fit_non_negative(equations, {10}, 9), ElementsAre(DoubleNear(11, 1e-6)));
}

TEST(LeastSquares, UnusedCoefficientsAndZeroPriorsStay) {
  EXPECT_THAT(fit_non_negative({{{2, 0, 1}, 8, 1}}, {1, 7, 0}, slack),
              ElementsAre(DoubleNear(4, 1e-6), 7, 0));
}

}  // namespace
}  // namespace gcsim

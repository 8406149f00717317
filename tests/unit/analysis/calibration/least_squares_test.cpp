#include "analysis/calibration/least_squares.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

namespace gcsim {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

constexpr double wide = 1e4;  // a doubt that leaves the equations to decide

std::vector<double> fit(const std::vector<Equation>& equations, const std::vector<double>& prior,
                        double doubt) {
  return fit_positive([&](const std::vector<double>&) { return equations; }, prior, doubt);
}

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
  const std::vector<double> truth{3, 0.5, 40, 7};
  const std::vector<double> prior(truth.size(), 10);
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    EXPECT_THAT(fit(equations_of(truth, seed), prior, wide),
                testing::Pointwise(DoubleNear(1e-5), truth));
    EXPECT_THAT(fit(equations_of(truth, seed, 0.5), prior, wide),
                testing::Pointwise(DoubleNear(0.4), truth));
  }
}

TEST(LeastSquares, APriceThatWouldBeNegativeBecomesSmall) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    EXPECT_THAT(fit(equations_of({5, -2, 3}, seed), {1, 1, 1}, 1),
                ElementsAre(testing::Gt(3), testing::AllOf(testing::Gt(0), testing::Lt(0.3)),
                            testing::Gt(1)));
  }
}

TEST(LeastSquares, UnitsWeighTheEquations) {
  const std::vector<Equation> equations{{{1}, 10, 1}, {{1}, 20, 2}};
  EXPECT_THAT(fit(equations, {1}, wide), ElementsAre(DoubleNear(12, 1e-4)));
  EXPECT_THAT(residuals(equations, {12}), ElementsAre(2, -4));
}

TEST(LeastSquares, ALittleDoubtKeepsThePriorsRatiosAndNotItsLevel) {
  const std::vector<Equation> equations{{{1, 0}, 20, 1}, {{0, 1}, 40, 1}};
  EXPECT_THAT(fit(equations, {10, 10}, 1e-4),
              ElementsAre(DoubleNear(30, 0.01), DoubleNear(30, 0.01)));
}

TEST(LeastSquares, UnusedCoefficientsFollowTheOthersAndZeroPriorsStay) {
  EXPECT_THAT(fit({{{2, 0, 1}, 8, 0.01}}, {1, 7, 0}, 0.1),
              ElementsAre(DoubleNear(4, 0.01), DoubleNear(28, 0.01), 0));
}

}  // namespace
}  // namespace gcsim

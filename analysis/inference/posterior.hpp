// A Gaussian process of mean zero, given its observations.
#pragma once

#include <vector>

namespace gcsim {

class Posterior {
 public:
  Posterior() = default;
  // `covariance` is that of the observations, noise included, row by row.
  Posterior(const std::vector<double>& covariance, const std::vector<double>& observed);

  // `links` are a quantity's covariances with the observations.
  [[nodiscard]] double mean(const std::vector<double>& links) const;
  [[nodiscard]] double deviation(double prior_variance, const std::vector<double>& links) const;

 private:
  std::vector<double> inverse_;
  std::vector<double> weights_;
};

}  // namespace gcsim

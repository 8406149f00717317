#include "analysis/inference/posterior.hpp"

#include <Eigen/Cholesky>
#include <cmath>
#include <numeric>

namespace gcsim {

Posterior::Posterior(const std::vector<double>& covariance, const std::vector<double>& observed)
    : inverse_(covariance.size()), weights_(observed.size()) {
  using Eigen::Map, Eigen::MatrixXd, Eigen::VectorXd;
  const Eigen::Index size = std::ssize(observed);
  Map<MatrixXd> inverse(inverse_.data(), size, size);
  inverse = Map<const MatrixXd>(covariance.data(), size, size)
                .llt()
                .solve(MatrixXd::Identity(size, size));
  Map<VectorXd>(weights_.data(), size) =
      inverse.lazyProduct(Map<const VectorXd>(observed.data(), size));
}

double Posterior::mean(const std::vector<double>& links) const {
  return std::inner_product(links.begin(), links.end(), weights_.begin(), 0.0);
}

double Posterior::deviation(double prior_variance, const std::vector<double>& links) const {
  double explained = 0;
  for (std::size_t i = 0; i < links.size(); ++i)
    explained +=
        links[i] * std::inner_product(links.begin(), links.end(), &inverse_[i * links.size()], 0.0);
  return std::sqrt(std::max(prior_variance - explained, 0.0));
}

}  // namespace gcsim

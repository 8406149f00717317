// How far one measured figure is from the predicted, at any setting.
#pragma once

#include "analysis/inference/observation.hpp"
#include "analysis/inference/posterior.hpp"

namespace gcsim {

class FigureTrend {
 public:
  // Standard deviations of the logarithm of measured over predicted.
  struct Doubt {
    double level;      // whatever the setting
    double drift;      // that changes smoothly with it
    double roughness;  // of one setting alone
    double noise;      // of one run. With none, the figure repeats, and its measurements are kept
  };

  FigureTrend(std::string_view key, std::span<const Observation> observations, Doubt doubt);

  [[nodiscard]] double factor(const Place& place) const;
  [[nodiscard]] double deviation(const Place& place) const;
  [[nodiscard]] bool is_measured(const Place& place) const;

 private:
  [[nodiscard]] double covariance(const Place& one, const Place& other) const;
  [[nodiscard]] std::vector<double> links(const Place& place) const;

  Doubt doubt_;
  std::vector<Place> places_;
  std::vector<double> strays_;  // more roughness at each, where the run took another course
  Posterior posterior_;
};

}  // namespace gcsim

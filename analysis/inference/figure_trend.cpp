#include "analysis/inference/figure_trend.hpp"

#include <algorithm>
#include <cmath>

namespace gcsim {
namespace {

// A full collection that falls within one window and after the other changes a figure manifold.
double stray_of(const Observation& it) {
  constexpr double manifold = 3;
  const auto& [predicted, measured] = it;
  const bool differs =
      predicted.window && predicted.window->coming_max_seconds > 0 &&
      (predicted.counts.major_collections > 0.0) != (measured.counts.major_collections > 0.0);
  return differs ? manifold : std::log(pace_ratio(predicted, measured));
}

}  // namespace

FigureTrend::FigureTrend(std::string_view key, std::span<const Observation> observations,
                         Doubt doubt)
    : doubt_(doubt) {
  const FigureSpec& spec = figure_spec(key);
  const std::vector<double> noise = noise_of(key, observations, doubt.noise);
  std::vector<double> ratios;
  std::vector<double> variances;
  for (std::size_t i = 0; i < observations.size(); ++i) {
    const auto& [predicted, measured] = observations[i];
    if (!(spec.of(predicted) > 0.0 && spec.of(measured) > 0.0)) continue;
    places_.emplace_back(predicted);
    strays_.push_back(stray_of(observations[i]));
    ratios.push_back(std::log(*spec.of(measured) / *spec.of(predicted)));
    variances.push_back(doubt.noise == 0 ? 1e-14 : noise[i] * noise[i]);
  }
  std::vector<double> matrix;
  for (std::size_t i = 0; i < places_.size(); ++i) {
    std::vector<double> row = links(places_[i]);
    row[i] += variances[i];
    matrix.insert(matrix.end(), row.begin(), row.end());
  }
  posterior_ = {matrix, ratios};
}

double FigureTrend::covariance(const Place& one, const Place& other) const {
  if (one.model != other.model) return 0;
  const double smooth =
      doubt_.level * doubt_.level + doubt_.drift * doubt_.drift * one.likeness(other);
  if (!one.is(other)) return smooth;
  const auto found = std::ranges::find_if(places_, [&](const Place& it) { return it.is(one); });
  const double stray = found == places_.end() ? 0 : strays_[found - places_.begin()];
  return smooth + doubt_.roughness * doubt_.roughness + stray * stray;
}

std::vector<double> FigureTrend::links(const Place& place) const {
  std::vector<double> all;
  all.reserve(places_.size());
  for (const Place& other : places_) all.push_back(covariance(place, other));
  return all;
}

double FigureTrend::factor(const Place& place) const {
  return std::exp(posterior_.mean(links(place)));
}

double FigureTrend::deviation(const Place& place) const {
  return posterior_.deviation(covariance(place, place), links(place));
}

bool FigureTrend::is_measured(const Place& place) const {
  return std::ranges::any_of(places_, [&](const Place& it) { return it.is(place); });
}

}  // namespace gcsim

#include "sim/evidence/time_trend.hpp"

#include <cmath>
#include <numeric>

#include "sim/evidence/scale.hpp"

namespace gcsim {
namespace {

constexpr double unshared_noise = 0.4;
constexpr double speed_level = 0.15;
// The part of the drift that is not smooth, such as one major cycle more.
constexpr double roughness = 0.2;

TimeParts only(std::size_t part) {
  TimeParts weights{};
  weights[part] = 1;
  return weights;
}

double sum_of(const TimeParts& parts) { return std::reduce(parts.begin(), parts.end()); }

// Another tool's log may not tell minor from major time.
TimeParts measured_parts(const Observation& it) {
  if (it.measured.time.minor_seconds && it.measured.time.major_seconds)
    return time_parts(it.measured);
  const auto [minor, major, mutator] = time_parts(it.predicted);
  const double ratio = *it.measured.time.gc_seconds / std::max(minor + major, 1e-9);
  return {minor * ratio, major * ratio, *it.measured.time.mutator_seconds};
}

}  // namespace

TimeParts time_parts(const Result& result) {
  return {*result.time.minor_seconds, *result.time.major_seconds, *result.time.mutator_seconds};
}

TimeTrend::TimeTrend(std::span<const Observation> observations, ErrorRange without,
                     ErrorRange with_one)
    : level_(std::log(without.ratio) / nine_in_ten),
      drift_{std::log(with_one.ratio), 0.7 * std::log(with_one.ratio),
             0.2 * std::log(with_one.ratio)},
      speeds_(noise_of("total_seconds", observations, usual_noise)) {
  std::vector<double> ratios;
  std::vector<double> own_noise;
  for (const Observation& it : observations) {
    const TimeParts predicted = time_parts(it.predicted);
    const TimeParts measured = measured_parts(it);
    const double padding = padding_of(it.predicted);
    for (std::size_t part = 0; part < predicted.size(); ++part) {
      ratios.push_back(std::log((measured[part] + padding) / (predicted[part] + padding)));
      own_noise.push_back(std::hypot(unshared_noise * speeds_[places_.size()],
                                     0.2 * padding / (predicted[part] + 1e-9)));
    }
    places_.emplace_back(it.predicted);
  }
  // A run that is far slower than its noise allows is taken to have been that noisy.
  for (int round = 0; round < 5; ++round) {
    fit(ratios, own_noise);
    for (std::size_t i = 0; i < speeds_.size(); ++i) {
      std::vector<double> own(ratios.size());
      std::fill_n(&own[3 * i], 3, speeds_[i] * speeds_[i]);
      speeds_[i] = std::max(speeds_[i], std::abs(posterior_.mean(own)));
    }
  }
  fit(ratios, own_noise);
}

void TimeTrend::fit(const std::vector<double>& ratios, const std::vector<double>& own_noise) {
  std::vector<double> matrix;
  for (std::size_t i = 0; i < ratios.size(); ++i) {
    std::vector<double> row = links({{places_[i / 3], only(i % 3)}});
    for (std::size_t j = i - i % 3; j < i - i % 3 + 3; ++j) row[j] += std::pow(speeds_[i / 3], 2);
    row[i] += own_noise[i] * own_noise[i];
    matrix.insert(matrix.end(), row.begin(), row.end());
  }
  posterior_ = {matrix, ratios};
}

double TimeTrend::covariance(const Term& one, const Term& other) const {
  const double likeness =
      one.place.likeness(other.place) + roughness * roughness * one.place.is(other.place);
  double sum = speed_level * speed_level * sum_of(one.weights) * sum_of(other.weights);
  for (std::size_t part = 0; part < drift_.size(); ++part) {
    sum += one.weights[part] * other.weights[part] *
           (level_ * level_ + drift_[part] * drift_[part] * likeness);
  }
  return sum;
}

std::vector<double> TimeTrend::links(std::initializer_list<Term> quantity) const {
  std::vector<double> all(3 * places_.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (const Term& term : quantity) all[i] += covariance(term, {places_[i / 3], only(i % 3)});
  }
  return all;
}

double TimeTrend::deviation(std::initializer_list<Term> quantity) const {
  double variance = 0;
  for (const Term& one : quantity) {
    for (const Term& other : quantity) variance += covariance(one, other);
  }
  return posterior_.deviation(variance, links(quantity));
}

TimeParts TimeTrend::factors(const Place& place) const {
  TimeParts all{};
  for (std::size_t part = 0; part < all.size(); ++part)
    all[part] = std::exp(posterior_.mean(links({{place, only(part)}})));
  return all;
}

double TimeTrend::change_deviation(const Result& from, const Result& to) const {
  const auto [minor, major, mutator] = time_parts(from);
  return deviation({{Place(to), time_parts(to)}, {Place(from), {-minor, -major, -mutator}}});
}

double TimeTrend::ratio_deviation(const Result& result) const {
  const double minor = *result.time.minor_seconds / std::max(*result.time.gc_seconds, 1e-12);
  return std::hypot(deviation({{Place(result), {minor, 1 - minor, -1}}}), unshared_noise * noise());
}

}  // namespace gcsim

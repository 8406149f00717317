#include "analysis/inference/time_trend.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "sim/scale.hpp"

namespace gcsim {
namespace {

constexpr double unshared_noise = 0.4;
constexpr double share_noise = 0.03;  // of GC over mutator time, from one run to the next
constexpr double speed_level = 0.15;
// The part of the drift that is not smooth, such as one major cycle more.
constexpr double roughness = 0.2;

constexpr double far = 2;  // standard deviations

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

TimeParts log_ratios(const Observation& it) {
  const double padding = padding_of(it.predicted);
  TimeParts ratios{};
  std::ranges::transform(
      measured_parts(it), time_parts(it.predicted), ratios.begin(),
      [&](double real, double model) { return std::log((real + padding) / (model + padding)); });
  return ratios;
}

// A part says little of the machine's speed, or of other places, if the model hardly has it, has
// another number of collections, or is far more wrong in it than in the mutator.
TimeParts errors_apart(const Observation& it, double speed, const TimeParts& drift) {
  const TimeParts predicted = time_parts(it.predicted);
  const TimeParts ratios = log_ratios(it);
  const Figure cycles = it.measured.counts.major_collections;
  const TimeParts by_count{std::log(pace_ratio(it.predicted, it.measured)),
                           cycles ? 0.5 / (1 + *cycles) : 0, 0};
  TimeParts errors{};
  for (std::size_t part = 0; part < errors.size(); ++part) {
    const double slight = 0.2 * padding_of(it.predicted) / (predicted[part] + 1e-9);
    const double wrong = std::max(std::abs(ratios[part] - ratios.back()) - far * drift[part], 0.0);
    errors[part] =
        std::hypot(unshared_noise * speed, std::hypot(slight, by_count[part], wrong / 2));
  }
  return errors;
}

}  // namespace

TimeParts time_parts(const Result& result) {
  return {*result.time.minor_seconds, *result.time.major_seconds, *result.time.mutator_seconds};
}

TimeTrend::TimeTrend(std::span<const Observation> observations, ErrorRange without,
                     ErrorRange with_one)
    : level_(std::log(without.ratio) / nine_in_ten),
      drift_{std::log(with_one.ratio), 0.7 * std::log(with_one.ratio),
             0.3 * std::log(with_one.ratio)} {
  const std::vector<double> speeds = noise_of("total_seconds", observations, usual_noise);
  std::vector<double> ratios;
  for (const Observation& it : observations) {
    const TimeParts own = log_ratios(it);
    ratios.insert(ratios.end(), own.begin(), own.end());
    const double speed = speeds[seen_.size()];
    seen_.push_back({Place(it.predicted), time_parts(it.predicted), measured_parts(it),
                     errors_apart(it, speed, drift_), speed});
  }
  for (const Observation& it : observations) widen_drift(it);
  // A run that is far slower than its noise allows is taken to have been that noisy.
  for (int round = 0; round < 10; ++round) {
    fit(ratios);
    for (std::size_t i = 0; i < seen_.size(); ++i)
      seen_[i].speed = std::max(seen_[i].speed, std::abs(log_slowness(i)));
  }
  fit(ratios);
}

// A model that is far off at one place may be so at others.
void TimeTrend::widen_drift(const Observation& it) {
  const TimeParts ratios = log_ratios(it);
  for (std::size_t part = 0; part < drift_.size(); ++part) {
    if (time_parts(it.predicted)[part] > padding_of(it.predicted))
      drift_[part] = std::max(drift_[part], std::abs(ratios[part] - ratios.back()) / far);
  }
}

void TimeTrend::fit(const std::vector<double>& ratios) {
  std::vector<double> matrix;
  for (std::size_t i = 0; i < ratios.size(); ++i) {
    const Seen& seen = seen_[i / 3];
    std::vector<double> row = links({seen.place, only(i % 3)});
    for (std::size_t j = i - i % 3; j < i - i % 3 + 3; ++j) row[j] += seen.speed * seen.speed;
    row[i] += seen.apart[i % 3] * seen.apart[i % 3];
    matrix.insert(matrix.end(), row.begin(), row.end());
  }
  posterior_ = {matrix, ratios};
}

double TimeTrend::log_slowness(std::size_t observation) const {
  std::vector<double> to_speed(3 * seen_.size());
  std::fill_n(&to_speed[3 * observation], 3, std::pow(seen_[observation].speed, 2));
  return posterior_.mean(to_speed);
}

double TimeTrend::covariance(const Term& one, const Term& other) const {
  const double alike =
      one.place.likeness(other.place) + roughness * roughness * one.place.is(other.place);
  double sum = speed_level * speed_level * sum_of(one.weights) * sum_of(other.weights);
  for (std::size_t part = 0; part < drift_.size(); ++part) {
    sum += one.weights[part] * other.weights[part] *
           (level_ * level_ + drift_[part] * drift_[part] * alike);
  }
  return sum;
}

std::vector<double> TimeTrend::links(const Term& term) const {
  std::vector<double> all(3 * seen_.size());
  for (std::size_t i = 0; i < all.size(); ++i)
    all[i] = covariance(term, {seen_[i / 3].place, only(i % 3)});
  return all;
}

std::optional<std::size_t> TimeTrend::observation_at(const Place& place) const {
  const auto found =
      std::ranges::find_if(seen_, [&](const Seen& it) { return it.place.is(place); });
  if (found == seen_.end()) return {};
  return found - seen_.begin();
}

// Of a measured place, only the noise is in doubt.
double TimeTrend::deviation(std::initializer_list<Term> quantity) const {
  std::vector<double> linked(3 * seen_.size());
  std::vector<TimeParts> measured(seen_.size());
  double variance = 0;
  for (const Term& one : quantity) {
    if (const auto i = observation_at(one.place)) {
      std::ranges::transform(measured[*i], one.weights, measured[*i].begin(), std::plus());
      continue;
    }
    std::ranges::transform(linked, links(one), linked.begin(), std::plus());
    for (const Term& other : quantity) {
      if (!observation_at(other.place)) variance += covariance(one, other);
    }
  }
  for (std::size_t i = 0; i < seen_.size(); ++i) {
    const double speed = seen_[i].speed;
    variance += std::pow(sum_of(measured[i]) * speed, 2);
    for (std::size_t part = 0; part < drift_.size(); ++part) {
      variance += std::pow(measured[i][part] * unshared_noise * speed, 2);
      linked[3 * i + part] -= sum_of(measured[i]) * speed * speed;
    }
  }
  return posterior_.deviation(variance, linked);
}

TimeParts TimeTrend::factors(const Place& place) const {
  TimeParts all{};
  for (std::size_t part = 0; part < all.size(); ++part)
    all[part] = std::exp(posterior_.mean(links({place, only(part)})));
  return all;
}

// No factor can supply work that the model lacks, so a measured place gets the difference. That
// also keeps what a change to the program would save there.
TimeParts TimeTrend::corrected(const Result& predicted) const {
  const Place place(predicted);
  const TimeParts scale = factors(place);
  const std::optional<std::size_t> observation = observation_at(place);
  TimeParts parts = time_parts(predicted);
  for (std::size_t part = 0; part < parts.size(); ++part) {
    parts[part] *= scale[part];
    if (!observation) continue;
    const Seen& seen = seen_[*observation];
    const double real = seen.measured[part] / std::exp(log_slowness(*observation));
    parts[part] = std::max(parts[part] - seen.predicted[part] * scale[part] + real, 0.0);
  }
  return parts;
}

double TimeTrend::change_deviation(const Result& from, const Result& to) const {
  const auto [minor, major, mutator] = time_parts(from);
  return deviation({{Place(to), time_parts(to)}, {Place(from), {-minor, -major, -mutator}}});
}

double TimeTrend::ratio_deviation(const Result& result) const {
  const double minor = *result.time.minor_seconds / std::max(*result.time.gc_seconds, 1e-12);
  return std::hypot(deviation({{Place(result), {minor, 1 - minor, -1}}}), share_noise);
}

}  // namespace gcsim

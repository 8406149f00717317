// Fits priors to observations, by the most likelihood.
#pragma once

#include <nlopt.hpp>

#include "analysis/inference/sightings.hpp"

namespace gcsim {

using ObservedPrograms = std::vector<std::vector<Observation>>;

inline Prior neutral_prior(std::string_view key) {
  const bool is_time = key == time_key;
  return {4, 4, is_time ? 0.05 : 0,
          std::vector(is_time ? 3 : 1, Doubt{0.05, 0.05, 0.05, 0.05, 0.05})};
}

inline std::vector<double*> sizes_of(Prior& prior) {
  std::vector<double*> all{&prior.nursery_reach, &prior.heap_reach};
  if (prior.speed > 0) all.push_back(&prior.speed);
  for (Doubt& it : prior.figures)
    all.insert(all.end(), {&it.common, &it.level, &it.drift, &it.roughness, &it.noise});
  return all;
}

inline std::vector<double> logarithms_of(Prior prior) {
  std::vector<double> all;
  for (const double* it : sizes_of(prior)) all.push_back(std::log(*it));
  return all;
}

// What the data cannot tell apart stays near the neutral prior.
inline Prior fit_prior(std::string_view key, const ObservedPrograms& programs, Prior prior) {
  std::vector<std::vector<Sighting>> seen;
  for (const std::vector<Observation>& program : programs) {
    seen.emplace_back();
    for (const auto& [predicted, measured] : program)
      seen.back().push_back(sighting_of(key, predicted, measured));
  }
  const std::vector<double> neutral = logarithms_of(neutral_prior(key));
  const std::vector<double*> sizes = sizes_of(prior);
  auto likelihood = [&](const std::vector<double>& logs) {
    double sum = 0;
    for (std::size_t i = 0; i < logs.size(); ++i) {
      *sizes[i] = std::exp(logs[i]);
      sum -= std::pow(logs[i] - neutral[i], 2) / 4;
    }
    for (const std::vector<Sighting>& it : seen) sum += ErrorModel(prior, it).log_likelihood();
    return sum;
  };
  nlopt::opt search(nlopt::LN_BOBYQA, static_cast<unsigned>(sizes.size()));
  search.set_max_objective([](const std::vector<double>& logs, std::vector<double>& /*gradient*/,
                              void* it) { return (*static_cast<decltype(likelihood)*>(it))(logs); },
                           &likelihood);
  search.set_lower_bounds(std::log(1e-3));
  search.set_upper_bounds(std::log(100));
  search.set_initial_step(0.4);
  search.set_maxeval(25 * static_cast<int>(sizes.size()));
  search.set_xtol_abs(0.05);
  std::vector<double> logs = logarithms_of(prior);
  for (double& it : logs) it = std::clamp(it, std::log(1.1e-3), std::log(99));
  likelihood(search.optimize(logs));
  for (double* it : sizes) *it = std::round(*it * 1e4) / 1e4;
  return prior;
}

// It is quicker from a `start` that is near.
inline Priors fit_priors(const ObservedPrograms& programs, const Priors& start = {}) {
  Priors priors;
  for (const std::string_view key : corrected_keys) {
    priors[std::string(key)] =
        fit_prior(key, programs, start.empty() ? neutral_prior(key) : start.find(key)->second);
  }
  return priors;
}

}  // namespace gcsim

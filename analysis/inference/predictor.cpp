#include "analysis/inference/predictor.hpp"

#include <cmath>

#include "heap/lifetimes/summary.hpp"
#include "sim/parallel.hpp"

namespace gcsim {
namespace {

constexpr double uncalibrated_penalty = 1.15;
constexpr double untimed_penalty = 3;
constexpr double domains_penalty = 1.5;
constexpr double unmodelled_penalty = 1.5;
constexpr double steered_doubt = 0.25;

ErrorRange errors_from_recording(const Trace& trace, const Profile& profile, bool cache_model) {
  const double penalty = !trace.summary().ending.mutator_seconds ? untimed_penalty
                         : profile.costs(trace.model().family.costs).calibrated
                             ? 1
                             : uncalibrated_penalty;
  ErrorRange errors = trace.model().runtime().error_range(cache_model);
  const double sharing = trace.summary().ending.domains.empty() ? 1 : domains_penalty;
  errors.ratio *= penalty * sharing;
  errors.total *= penalty * sharing;
  return errors;
}

}  // namespace

Predictor::Predictor(const Trace& trace, PredictionOptions options)
    : Pricer(trace, std::move(options)), correction_(correction_by({})) {}

Correction Predictor::correction_by(std::span<const Observation> observations,
                                    Result::Engine engine) const {
  ErrorRange errors = errors_from_recording(trace(), options().profile, options().cache_model);
  const RuntimePriors& own = priors_of(trace().model());
  Priors priors = engine == Result::Engine::fast ? own.fast : own.exact;
  // A program that reacts to its collector may do anything at another setting. With so much doubt,
  // real runs count for more than the model.
  if (trace().summary().ending.steering == Steering::acts) {
    for (auto& [key, prior] : priors) {
      for (Doubt& it : prior.figures) it.roughness = std::hypot(it.roughness, steered_doubt);
    }
  }
  if (!trace().model().runtime().unmodelled_settings(trace().header(), trace().model()).empty()) {
    for (double* factor : {&errors.ratio, &errors.total, &errors.memory})
      *factor = std::pow(*factor, unmodelled_penalty);
    for (auto& [key, prior] : priors) {
      for (Doubt& it : prior.figures) {
        for (double* size : {&it.level, &it.drift, &it.roughness}) *size *= unmodelled_penalty;
      }
    }
  }
  return {observations, std::move(priors), errors};
}

void Predictor::scale_to(const Baseline& baseline, const Progress& progress) {
  std::vector<Replayed> replays(baseline.size());
  for_each_index(baseline.size(), [&](std::size_t i) {
    replays[i] = run(baseline[i].scenario, i == 0 ? progress : Progress());
  });
  scale_to(baseline, replays);
}

void Predictor::scale_to(const Baseline& baseline, std::span<const Replayed> replays) {
  if (baseline.empty()) return;
  const Scale before = scale();
  scale_to_match(*baseline.front().scenario.model,
                 price_by_scale(baseline.front().scenario, replays.front()),
                 baseline.front().measured);
  std::vector<Observation> observations;
  for (std::size_t i = 0; i < baseline.size(); ++i) {
    Result predicted = price_by_scale(baseline[i].scenario, replays[i]);
    if (predicted.out_of_memory) continue;
    const double factor = std::lerp(scale().major / before.major, scale().minor / before.minor,
                                    replays[i].minor_in_longest);
    for (Figure* pause : {&predicted.pauses.max_seconds, &predicted.pauses.p99_seconds,
                          &predicted.pauses.delay_seconds}) {
      if (*pause) **pause *= factor;
    }
    observations.push_back({std::move(predicted), baseline[i].measured});
  }
  baseline_ = baseline;
  correction_ = correction_by(observations);
}

void Predictor::correct_by(const Baseline& baseline,
                           const std::function<Result(const Scenario&)>& priced) {
  std::vector<Observation> observations;
  for (const auto& [measured, scenario] : baseline) {
    Result predicted = priced(scenario);
    if (!predicted.out_of_memory) observations.push_back({std::move(predicted), measured});
  }
  baseline_ = baseline;
  correction_ = correction_by(observations);
}

Result Predictor::predict(const Scenario& scenario, const Progress& progress,
                          const TimelineObserver& timeline) const {
  const auto feed = [&](TraceSink& sink, Collector&) { trace().read_ahead(sink, progress); };
  return price(scenario, run(scenario, {}, timeline, feed));
}

Result Predictor::price_with_steady_memory(const Scenario& scenario, const Progress& progress,
                                           const TimelineObserver& timeline) const {
  const std::optional<SteadyState>& steady = scenario.model->steady_state;
  const auto feed = [&](TraceSink& sink, Collector&) { trace().read_ahead(sink, progress); };
  if (!steady) return price_by_scale(scenario, run(scenario, {}, timeline, feed));
  Replayed replayed;
  Summary fullest;
  side_by_side([&] { replayed = run(scenario, progress, timeline); },
               [&] { fullest = summarise(trace(), steady->weakness).at_its_fullest(); });
  Result result = price_by_scale(scenario, replayed);
  add_steady_memory(*scenario.model, fullest, result);
  return result;
}

Result Predictor::price(const Scenario& scenario, const Replayed& replayed) const {
  return finished(*scenario.model, price_by_scale(scenario, replayed));
}

Result Predictor::finished(const Model& model, Result result) const {
  warn_of_evidence(result);
  warn_of_prices(model, result);
  correct(result);
  return result;
}

void Predictor::correct(Result& result) const {
  correction_.apply(result);
  round_counts(result);
}

void Predictor::warn_of_evidence(Result& result) const {
  Warnings& warnings = result.warnings;
  if (!baseline_.empty()) {
    std::ranges::move(mismatches("the baseline", baseline_.front().measured, trace()),
                      std::back_inserter(warnings));
  } else if (!trace().summary().ending.mutator_seconds) {
    warnings.push_back(warning::no_timing());
  } else {
    warnings.push_back(warning::no_baseline());
  }
}

void Predictor::warn_of_prices(const Model& model, Result& result) const {
  if (!options().profile.costs(model.family.costs).calibrated) {
    result.warnings.push_back(warning::not_calibrated(model.family.costs));
  }
}

}  // namespace gcsim

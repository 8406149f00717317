#include "analysis/calibration/fit.hpp"

#include <fmt/core.h>

#include "analysis/calibration/equations.hpp"
#include "analysis/results/statistics.hpp"
#include "sim/scale.hpp"

namespace gcsim {
namespace {

constexpr double instruction_error = 0.01, instruction_doubt = 0.25;

// The quality is that of `plain`, whose units are the sizes of their targets.
FitQuality solve(std::string what, const Equations& equations, const std::vector<Equation>& plain,
                 const std::vector<double*>& unknowns, double doubt) {
  std::vector<double> prior;
  prior.reserve(unknowns.size());
  for (const double* unknown : unknowns) prior.push_back(*unknown);
  const std::vector<double> solution = fit_positive(equations, prior, doubt);
  for (std::size_t i = 0; i < unknowns.size(); ++i) *unknowns[i] = solution[i];
  std::vector<double> errors = residuals(plain, solution);
  for (double& error : errors) error = std::abs(error);
  return {std::move(what), plain.size(), quantile(errors, 0.5), quantile(errors, 0.9)};
}

Equations to_within(double error, std::vector<Equation> plain) {
  for (Equation& it : plain) it.unit *= error;
  return [plain = std::move(plain)](const std::vector<double>&) { return plain; };
}

// The part of the mutator's time that the profile does not price.
double own_seconds(const Experiment& experiment, const Profile& profile) {
  std::vector<double> seconds;
  for (const Trial& trial : experiment.trials) {
    seconds.push_back(
        *trial.measured.time.mutator_seconds -
        profile.seconds(setting_dependent(profile.costs(experiment.model->family.costs).cycles,
                                          trial.replayed.accounts.mutator)));
  }
  return quantile(seconds, 0.5);
}

FitQuality fit_recorder(RecorderPrices& prices, std::span<const Experiment> experiments,
                        const Profile& profile, double doubt) {
  std::vector<Equation> plain;
  for (const Experiment& experiment : experiments) {
    const TraceEnding& ending = experiment.recording.ending;
    const double added = *ending.mutator_seconds - own_seconds(experiment, profile);
    plain.push_back({{}, added * profile.hertz, *ending.mutator_seconds * profile.hertz});
    for (const auto& price : prices) plain.back().terms.push_back(ending.recorder.at(price.first));
  }
  std::vector<Equation> weighed = plain;
  for (std::size_t i = 0; i < weighed.size(); ++i) weighed[i].unit /= experiments[i].weight;
  std::vector<double*> unknowns;
  for (auto& price : prices) unknowns.push_back(&price.second);
  return solve("The mutator's time, from a recording", to_within(level_error, weighed), plain,
               unknowns, doubt);
}

Cycles usual_probe(std::span<const Experiment> experiments, double hertz) {
  std::vector<double> seconds;
  for (const Experiment& it : experiments)
    seconds.push_back(it.recording.ending.recorder.at("probe_seconds"));
  return Cycles{quantile(seconds, 0.5) * hertz};
}

std::vector<FitQuality> fit_family(Profile& profile, std::span<const Experiment> experiments,
                                   double doubt) {
  Costs& costs = profile.families.at(std::string(experiments.front().model->family.costs));
  std::vector<FitQuality> fits;
  if (const auto plain = instruction_equations(experiments); !plain.empty()) {
    fits.push_back(solve("GC instructions", to_within(instruction_error, plain), plain,
                         coefficients(costs.instructions), instruction_doubt));
  }
  const Equations times = time_equations(experiments, profile.hertz);
  const std::vector<Equation> levels = collector_time_equations(experiments, profile.hertz);
  fits.push_back(solve("Times", times, levels, coefficients(costs.cycles), doubt));
  fits.push_back(solve("Times without the cache model", times, levels,
                       coefficients(costs.cycles_without_cache), doubt));
  if (!costs.recorder_in_mutator.empty())
    fits.push_back(fit_recorder(costs.recorder_in_mutator, experiments, profile, doubt));
  costs.probe = usual_probe(experiments, profile.hertz);
  costs.calibrated = true;
  return fits;
}

}  // namespace

void adopt_latencies(Profile& profile, const Latencies& latencies) {
  const Latencies before = std::exchange(profile.latencies, latencies);
  const double l2 = latencies.l2.count / before.l2.count;
  const double l3 = latencies.l3.count / before.l3.count;
  const double memory = latencies.memory.count / before.memory.count;
  const std::array<double, stall_kinds> ratios{l2, l3, memory, l3, memory, l3, l3, memory};
  for (auto& [family, costs] : profile.families) {
    costs.calibrated = false;
    for (auto& activity : costs.cycles.stalls)
      std::ranges::transform(activity, ratios, activity.begin(), std::multiplies());
    const double paging = latencies.page_fault.count / before.page_fault.count;
    costs.cycles.work[ordinal(Work::first_touch)] *= paging;
    costs.cycles_without_cache.work[ordinal(Work::first_touch)] *= paging;
  }
}

std::vector<FitQuality> fit_profile(Profile& profile, std::span<const Experiment> experiments,
                                    double doubt) {
  std::map<std::string_view, std::vector<Experiment>> families;
  for (const Experiment& it : experiments) families[it.model->family.costs].push_back(it);
  std::vector<FitQuality> fits;
  for (const auto& [family, own] : families) {
    for (FitQuality& fit : fit_family(profile, own, doubt)) {
      if (families.size() > 1) fit.what += fmt::format(", {}", own.front().model->name);
      fits.push_back(std::move(fit));
    }
  }
  return fits;
}

}  // namespace gcsim

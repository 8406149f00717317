#include "analysis/calibration/fit.hpp"

#include <fmt/core.h>

#include "analysis/calibration/least_squares.hpp"
#include "analysis/results/statistics.hpp"
#include "sim/scale.hpp"

namespace gcsim {
namespace {

// Instruction counts are exact, and times are not, so times lean harder on the prior.
constexpr double instruction_stiffness = 0.002;
constexpr double time_stiffness = 0.3;
// A collection time that is a small part of its run matters little, and is mostly noise.
constexpr double share_of_no_account = 0.02;

// A price list and a ledger as two vectors whose product is the cost.
template <class Amount>
std::vector<double*> coefficients(Prices<Amount>& prices) {
  std::vector<double*> all;
  for (double& price : prices.work) all.push_back(&price);
  for (auto& activity : prices.stalls) {
    for (double& price : activity) all.push_back(&price);
  }
  return all;
}

std::vector<double> terms(const Ledger& ledger) {
  std::vector<double> all(ledger.work.begin(), ledger.work.end());
  for (const Traffic& traffic : ledger.traffic) {
    for (const std::uint64_t events : stalls_of(traffic))
      all.push_back(static_cast<double>(events));
  }
  return all;
}

Ledger major_ledger(const Accounts& accounts) {
  Ledger total;
  for (const Ledger& ledger : std::span(accounts.collections).subspan(1)) total += ledger;
  return total;
}

// Errors relative to the measurement alone would favour prices that are too low, so the second
// pass takes them relative to the mean of measurement and fit.
FitQuality solve(std::string what, std::vector<Equation> equations,
                 const std::vector<double*>& unknowns, double stiffness) {
  std::vector<double> prior;
  prior.reserve(unknowns.size());
  for (const double* unknown : unknowns) prior.push_back(*unknown);
  const std::vector<double> first =
      residuals(equations, fit_non_negative(equations, prior, stiffness));
  for (std::size_t i = 0; i < equations.size(); ++i)
    equations[i].unit *= std::max(0.5, 1 + first[i] / 2);
  const std::vector<double> solution = fit_non_negative(equations, prior, stiffness);
  for (std::size_t i = 0; i < unknowns.size(); ++i) *unknowns[i] = solution[i];
  std::vector<double> errors = residuals(equations, solution);
  for (double& error : errors) error = std::abs(error);
  return {std::move(what), equations.size(), quantile(errors, 0.5), quantile(errors, 0.9)};
}

std::vector<Equation> instruction_equations(std::span<const Experiment> experiments) {
  std::vector<Equation> equations;
  for (const Experiment& experiment : experiments) {
    for (const Trial& trial : experiment.trials) {
      if (!trial.counted) continue;
      const auto& [minor, major, accounts] = *trial.counted;
      const double floor = share_of_no_account * (minor + major);
      equations.push_back({terms(accounts.collections[0]), minor, minor + floor});
      equations.push_back({terms(major_ledger(accounts)), major, major + floor});
    }
  }
  return equations;
}

// The mutator's own work is unknown, and the same in all of a kernel's trials. So each trial's
// mutator is compared with the first one's.
std::vector<Equation> time_equations(std::span<const Experiment> experiments, double hertz) {
  std::vector<Equation> equations;
  for (const Experiment& experiment : experiments) {
    const Trial& first = experiment.trials.front();
    for (const Trial& trial : experiment.trials) {
      const auto& time = trial.measured.time;
      const Accounts& accounts = trial.replayed.accounts;
      const double floor = share_of_no_account * *time.total_seconds;
      equations.push_back({terms(accounts.collections[0]), *time.minor_seconds * hertz,
                           (*time.minor_seconds + floor) * hertz});
      equations.push_back({terms(major_ledger(accounts)), *time.major_seconds * hertz,
                           (*time.major_seconds + floor) * hertz});
      if (&trial == &first) continue;
      std::vector<double> more = terms(accounts.mutator);
      std::ranges::transform(more, terms(first.replayed.accounts.mutator), more.begin(),
                             std::minus());
      equations.push_back({more,
                           (*time.mutator_seconds - *first.measured.time.mutator_seconds) * hertz,
                           (*time.mutator_seconds / 2 + floor) * hertz});
    }
  }
  return equations;
}

// `seconds` gives an experiment's target and the unit of its error.
template <class Seconds>
FitQuality fit_recorder(std::string what, RecorderPrices& prices,
                        std::span<const Experiment> experiments, double hertz, Seconds seconds) {
  std::vector<Equation> equations;
  for (const Experiment& experiment : experiments) {
    const auto [target, unit] = seconds(experiment);
    Equation& equation = equations.emplace_back(Equation{{}, target * hertz, unit * hertz});
    for (const auto& price : prices)
      equation.terms.push_back(experiment.recording.ending.recorder.at(price.first));
  }
  std::vector<double*> unknowns;
  for (auto& price : prices) unknowns.push_back(&price.second);
  return solve(std::move(what), equations, unknowns, time_stiffness / 3);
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

}  // namespace

void adopt_latencies(Profile& profile, const Latencies& latencies) {
  const Latencies before = std::exchange(profile.latencies, latencies);
  const double l2 = latencies.l2.count / before.l2.count;
  const double l3 = latencies.l3.count / before.l3.count;
  const double memory = latencies.memory.count / before.memory.count;
  const std::array<double, stall_kinds> ratios{l2, l3, memory, l3, memory, l3};
  for (auto& [family, costs] : profile.families) {
    costs.calibrated = false;
    for (auto& activity : costs.cycles.stalls)
      std::ranges::transform(activity, ratios, activity.begin(), std::multiplies());
    const double paging = latencies.page_fault.count / before.page_fault.count;
    costs.cycles.work[ordinal(Work::first_touch)] *= paging;
    costs.cycles_without_cache.work[ordinal(Work::first_touch)] *= paging;
    if (costs.recorder.contains("pages")) costs.recorder["pages"] *= paging;
  }
}

namespace {

std::vector<FitQuality> fit_family(Profile& profile, std::span<const Experiment> experiments) {
  Costs& costs = profile.families.at(std::string(experiments.front().model->family.costs));
  std::vector<FitQuality> fits;
  if (const auto equations = instruction_equations(experiments); !equations.empty()) {
    fits.push_back(solve("GC instructions", equations, coefficients(costs.instructions),
                         instruction_stiffness));
  }
  const std::vector<Equation> times = time_equations(experiments, profile.hertz);
  fits.push_back(solve("Times", times, coefficients(costs.cycles), time_stiffness));
  fits.push_back(solve("Times without the cache model", times,
                       coefficients(costs.cycles_without_cache), time_stiffness));
  costs.calibrated = true;
  if (costs.recorder.empty()) return fits;

  fits.push_back(fit_recorder("The recorder's time", costs.recorder, experiments, profile.hertz,
                              [](const Experiment& it) {
                                const double seconds = it.recording.ending.recorder.at("seconds");
                                return std::pair{seconds, seconds};
                              }));
  fits.push_back(fit_recorder("The mutator's time, from a recording", costs.recorder_in_mutator,
                              experiments, profile.hertz, [&](const Experiment& it) {
                                const double recorded = *it.recording.ending.mutator_seconds;
                                return std::pair{recorded - own_seconds(it, profile), recorded};
                              }));
  return fits;
}

}  // namespace

std::vector<FitQuality> fit_profile(Profile& profile, std::span<const Experiment> experiments) {
  std::map<std::string_view, std::vector<Experiment>> families;
  for (const Experiment& it : experiments) families[it.model->family.costs].push_back(it);
  std::vector<FitQuality> fits;
  for (const auto& [family, own] : families) {
    for (FitQuality& fit : fit_family(profile, own)) {
      if (families.size() > 1) fit.what += fmt::format(", {}", own.front().model->name);
      fits.push_back(std::move(fit));
    }
  }
  return fits;
}

}  // namespace gcsim

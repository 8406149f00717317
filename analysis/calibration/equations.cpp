#include "analysis/calibration/equations.hpp"

#include <numeric>

namespace gcsim {
namespace {

// A change from one setting to another matters most, so it is held far tighter than the level,
// which a baseline corrects. This is a share of the whole run.
constexpr double change_error = 0.02;
// A collection time that is a small part of its run matters little, and is mostly noise.
constexpr double share_of_no_account = 0.02;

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

double cost_of(const std::vector<double>& terms, const std::vector<double>& prices) {
  return std::inner_product(terms.begin(), terms.end(), prices.begin(), 0.0);
}

std::vector<double> minus(std::vector<double> terms, double times,
                          const std::vector<double>& other) {
  for (std::size_t i = 0; i < terms.size(); ++i) terms[i] -= times * other[i];
  return terms;
}

std::vector<double> scaled(const std::vector<double>& terms, double factor) {
  return minus(std::vector<double>(terms.size()), -factor, terms);
}

// One part of an experiment's time, in cycles, with an equation for each trial.
struct Curve {
  std::vector<Equation> trials{};
  std::vector<double> wholes{};  // each trial's
  double weight = 1;
  bool has_fixed_part = false;  // which is unknown, and the same in all trials

  // Each trial counts in its own unit.
  [[nodiscard]] Equation mean() const {
    Equation sum{std::vector<double>(trials.front().terms.size()), 0, 1};
    double weights = 0;
    for (const Equation& it : trials) weights += 1 / it.unit;
    for (const Equation& it : trials) {
      sum.terms = minus(sum.terms, -1 / it.unit / weights, it.terms);
      sum.target += it.target / it.unit / weights;
    }
    sum.unit = static_cast<double>(trials.size()) / weights;
    return sum;
  }
};

// What is not the collector's includes the kernel's work to take the memory back.
std::array<Curve, 3> curves_of(const Experiment& experiment, double hertz) {
  std::array<Curve, 3> all{{{}, {}, {.has_fixed_part = true}}};
  auto& [minor, major, rest] = all;
  for (const Trial& trial : experiment.trials) {
    const auto& time = trial.measured.time;
    const Accounts& accounts = trial.replayed.accounts;
    const double whole = *trial.measured.tree.cpu_seconds * hertz;
    const auto add = [&](Curve& curve, const Ledger& ledger, double cycles) {
      curve.trials.push_back({terms(ledger), cycles, cycles + share_of_no_account * whole});
      curve.wholes.push_back(whole);
      curve.weight = experiment.weight;
    };
    add(minor, accounts.collections[0], *time.minor_seconds * hertz);
    add(major, major_ledger(accounts), *time.major_seconds * hertz);
    add(rest, accounts.mutator, whole - *time.gc_seconds * hertz);
  }
  return all;
}

// A curve's level is fitted apart from its changes, which are taken as a baseline would scale them.
void add_equations(const Curve& curve, const std::vector<double>& prices,
                   std::vector<Equation>& equations) {
  const Equation mean = curve.mean();
  const double level = cost_of(mean.terms, prices);
  if (!curve.has_fixed_part && level == 0) return;
  for (std::size_t i = 0; i < curve.trials.size(); ++i) {
    const auto& [terms, target, size] = curve.trials[i];
    const double unit = change_error * curve.wholes[i] / curve.weight;
    if (curve.has_fixed_part) {
      equations.push_back({minus(terms, 1, mean.terms), target - mean.target, unit});
      continue;
    }
    const double ratio = cost_of(terms, prices) / level;
    equations.push_back({scaled(minus(terms, ratio, mean.terms), mean.target / level),
                         target - ratio * mean.target, unit});
  }
  if (curve.has_fixed_part) return;
  // Errors relative to the measurement alone would favour prices that are too low.
  const double size = mean.unit + (level - mean.target) / 2;
  equations.push_back({mean.terms, mean.target, level_error * size / curve.weight});
}

}  // namespace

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

std::vector<Equation> collector_time_equations(std::span<const Experiment> experiments,
                                               double hertz) {
  std::vector<Equation> equations;
  for (const Experiment& experiment : experiments) {
    for (const Curve& it : curves_of(experiment, hertz)) {
      if (!it.has_fixed_part) std::ranges::copy(it.trials, std::back_inserter(equations));
    }
  }
  return equations;
}

Equations time_equations(std::span<const Experiment> experiments, double hertz) {
  std::vector<Curve> curves;
  for (const Experiment& it : experiments)
    std::ranges::move(curves_of(it, hertz), std::back_inserter(curves));
  return [curves = std::move(curves)](const std::vector<double>& prices) {
    std::vector<Equation> equations;
    for (const Curve& it : curves) add_equations(it, prices, equations);
    return equations;
  };
}

}  // namespace gcsim

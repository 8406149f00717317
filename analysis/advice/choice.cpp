#include "analysis/advice/choice.hpp"

#include <cmath>
#include <numbers>

#include "analysis/advice/verification.hpp"
#include "traces/record/shared/machine_limits.hpp"

namespace gcsim {
namespace {

// A run must be expected to improve the line by this share. It then pays for itself in 500
// uses of the line.
constexpr double worth_of_a_run = 0.002;
// In standard deviations. A tuning looks at several settings several times, and each look may err.
constexpr double clear_deviations = 2.2;

double normal_below(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

// Of a normal quantity, counting it as nothing unless it is above the bar.
double expected_above(double mean, double deviation, double bar) {
  const double z = (mean - bar) / std::max(deviation, 1e-9);
  return mean * normal_below(z) +
         deviation * std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
}

// The other side of a right triangle: what is left of a deviation without a part of it.
double without(double whole, double part) {
  return std::sqrt(std::max(whole * whole - part * part, 0.0));
}

// A trial must not drive the machine out of memory.
bool may_run(const Candidate& it) {
  static const double bytes = machine_memory().real();
  return !it.failed && !it.predicted.out_of_memory && !it.predicted.near_out_of_memory &&
         (!it.runs.empty() || it.predicted.command_bytes() < bytes / 2);
}

Gain fitted_gain(const Forecast& forecast, const Proposal& proposal) {
  const Result& after = forecast.at(proposal).predicted;
  return {forecast.current().command_seconds() - after.command_seconds(),
          forecast.correction().change_error(forecast.current(), after)};
}

Gain measured_gain(const Forecast& forecast, const Proposal& proposal) {
  return Verification(forecast.at({}).runs, forecast.at(proposal).runs, {}).gain();
}

class Choice {
 public:
  Choice(const Forecast& forecast, const Goal& goal) : forecast_(forecast), goal_(goal) {}

  [[nodiscard]] std::optional<Proposal> advised() const {
    std::optional<Proposal> best;
    for (const auto& [proposal, it] : forecast_.candidates()) {
      const bool qualifies =
          proposal.is_current() ? current_fits_ : is_proven(it) && is_clear(it.predicted);
      if (qualifies && (!best || advantage(it.predicted, forecast_.at(*best).predicted) > 0))
        best = proposal;
    }
    return best;
  }

  [[nodiscard]] std::optional<Proposal> next_run(std::size_t runs_left) const {
    const std::optional<Proposal> held = advised();
    const Result* holder = held ? &forecast_.at(*held).predicted : nullptr;
    std::optional<Proposal> next;
    double most = worth_of_a_run;
    for (const auto& [proposal, it] : forecast_.candidates()) {
      if (proposal.is_current() || proposal == held || !may_run(it) || !runs_fit(it) ||
          goal_.excess_over_guards(it.predicted) > 1 ||
          (goal_.is_about_pauses() && it.predicted.misses_its_pauses()) ||
          best_case(it.predicted, holder) < most)
        continue;
      // One run may be too few to settle anything, so longer plans compete, run for run.
      for (std::size_t runs = 1; runs <= runs_left; runs *= 2) {
        const Plan plan = plan_for(it, runs);
        const double worth = chance_to_fit(it.predicted, plan.own) *
                             gain_by(it.predicted, holder, plan) / static_cast<double>(runs);
        if (worth <= most) continue;
        most = worth;
        next = plan.starts_at_current ? Proposal{} : proposal;
      }
    }
    return next || !held ? next : to_settle(*held);
  }

 private:
  // Where the runs contradict the simulator or the fitted gain, either a run was wild or the model
  // is wrong. Only more runs tell which, and it takes three for one to stand out.
  [[nodiscard]] std::optional<Proposal> to_settle(const Proposal& line) const {
    const Candidate& own = forecast_.at(line);
    const Candidate& current = forecast_.at({});
    const Gain measured = measured_gain(forecast_, line);
    const auto is_off = [&](double seconds, double deviations) {
      return std::abs(seconds - measured.seconds) > deviations * measured.error / nine_in_ten;
    };
    // So few runs cannot show how noisy this machine is, so they must agree closely.
    const bool surprises =
        std::min(own.runs.size(), current.runs.size()) < 3 &&
        is_off(*current.estimate.time.total_seconds - *own.estimate.time.total_seconds, 1);
    if (!surprises && !is_off(fitted_gain(forecast_, line).seconds, nine_in_ten)) return {};
    return own.runs.size() < current.runs.size() ? line : Proposal{};
  }

  struct Plan {
    double own, at_current;
    bool starts_at_current;
  };

  // A comparison is as noisy as the side with fewer runs.
  [[nodiscard]] Plan plan_for(const Candidate& it, std::size_t runs) const {
    const std::ptrdiff_t ahead = std::ssize(it.runs) - std::ssize(forecast_.at({}).runs);
    const auto all = static_cast<double>(runs);
    const bool compares = current_fits_ && !goal_.least_memory();
    const double at_current =
        compares ? std::clamp(std::floor((all + static_cast<double>(ahead)) / 2), 0.0, all) : 0;
    return {all - at_current, at_current, compares && ahead > 0};
  }

  [[nodiscard]] bool runs_fit(const Candidate& it) const {
    return std::ranges::all_of(it.runs, [&](const Result& run) { return goal_.allows(run); });
  }
  [[nodiscard]] bool is_proven(const Candidate& it) const {
    return !it.runs.empty() && !it.failed && runs_fit(it) && goal_.allows(it.predicted);
  }
  [[nodiscard]] bool is_clear(const Result& it) const {
    return !current_fits_ || advantage(it, current_) > clear_deviations * deviation(it, current_);
  }

  [[nodiscard]] double advantage(const Result& it, const Result& over) const {
    return 1 - goal_.rank(it).first / goal_.rank(over).first;
  }
  [[nodiscard]] double deviation(const Result& it, const Result& over, Plan plan = {}) const {
    std::vector<Planned> runs;
    if (plan.own > 0) runs.push_back({it, plan.own});
    if (plan.at_current > 0) runs.push_back({current_, plan.at_current});
    constexpr std::array keys{time_key, memory_key, delay_key};
    return forecast_.correction().change_deviation(keys.at(ordinal(goal_.least)), over, it, runs);
  }

  // Were one run to tell everything.
  [[nodiscard]] double best_case(const Result& it, const Result* holder) const {
    return holder == nullptr ? HUGE_VAL
                             : expected_above(advantage(it, *holder), deviation(it, *holder), 0);
  }

  // What the advice is expected to gain by those runs. While nothing fits, any line is a gain.
  [[nodiscard]] double gain_by(const Result& it, const Result* holder, Plan plan) const {
    if (holder == nullptr) return goal_.rank(current_).first / goal_.rank(it).first;
    const double learned = without(deviation(it, *holder), deviation(it, *holder, plan));
    const double to_be_clear = current_fits_ ? clear_deviations * deviation(it, current_, plan) -
                                                   advantage(*holder, current_)
                                             : 0;
    return expected_above(advantage(it, *holder), learned, std::max(to_be_clear, 0.0));
  }

  // That the top of each range will be within its limit after those runs.
  [[nodiscard]] double chance_to_fit(const Result& it, double runs) const {
    double chance = 1;
    for (const LimitKind& kind : limit_kinds()) {
      const Figure limit = goal_.*kind.limit;
      if (!limit || !(kind.value(it) > 0.0)) continue;
      const double noise = std::max(forecast_.correction().noise(kind.figure.key, it), 1e-6);
      const double error = without(std::log(kind.top(it) / *kind.value(it)) / nine_in_ten, noise);
      const double left = error * noise / std::sqrt(noise * noise + runs * error * error);
      const double room =
          std::log(*limit / *kind.value(it)) - nine_in_ten * std::hypot(noise, left);
      chance *= normal_below(room / std::max(without(error, left), 1e-9));
    }
    return chance;
  }

  const Forecast& forecast_;
  const Goal& goal_;
  const Result& current_ = forecast_.current();
  // They are in use, so they need only have fitted, unless a window is too short to show it.
  bool current_fits_ = runs_fit(forecast_.at({})) && goal_.excess_over_container(current_) <= 1 &&
                       std::ranges::none_of(limit_kinds(), [&](const LimitKind& kind) {
                         return goal_.*kind.limit && kind.to_come(current_) > goal_.*kind.limit;
                       });
};

}  // namespace

std::optional<Proposal> advised(const Forecast& forecast, const Goal& goal) {
  return Choice(forecast, goal).advised();
}

std::optional<Proposal> next_run(const Forecast& forecast, const Goal& goal,
                                 std::size_t runs_left) {
  return Choice(forecast, goal).next_run(runs_left);
}

Gain gain_of(const Forecast& forecast, const Proposal& proposal) {
  return fitted_gain(forecast, proposal).reaching(measured_gain(forecast, proposal));
}

std::optional<Proposal> nearest(const Forecast& forecast, const Goal& goal, bool was_run) {
  std::optional<Proposal> found;
  double least = HUGE_VAL;
  for (const auto& [proposal, it] : forecast.candidates()) {
    if (!may_run(it) || (was_run && it.runs.empty()) || goal.expected_excess(it.predicted) >= least)
      continue;
    least = goal.expected_excess(it.predicted);
    found = proposal;
  }
  return found;
}

void spend_runs(Forecast& forecast, const Goal& goal, Evaluator& runs,
                const std::function<void()>& explore) {
  for (bool has_tried = false; runs.left() > 0; has_tried = true) {
    if (explore) explore();
    const Goal around = goal.around(forecast.current());
    std::optional<Proposal> next = next_run(forecast, around, runs.left());
    // That nothing fits is not said on the simulator's word alone.
    if (!next && !has_tried && !advised(forecast, around)) next = nearest(forecast, around, false);
    if (!next) return;
    auto [result, control] = runs.evaluate(*next);
    if (control) forecast.observe({}, std::move(control));
    forecast.observe(*next, std::move(result));
  }
}

}  // namespace gcsim

#include "analysis/advice/search.hpp"

#include <cmath>

#include "runtimes/list.hpp"
#include "sim/parallel.hpp"
#include "traces/error.hpp"

namespace gcsim {
namespace {

constexpr std::size_t main_axes = 2;

struct Standing {
  double excess;  // over the limits; zero within them
  double cost;

  friend bool operator<(Standing a, Standing b) {
    return std::tie(a.excess, a.cost) < std::tie(b.excess, b.cost);
  }
  // A plateau has no end of neighbours that are better by a hair.
  [[nodiscard]] bool is_clearly_ahead_of(Standing other) const {
    constexpr double worthwhile = 0.99;
    return other.excess > 0 ? excess < other.excess * worthwhile
                            : excess == 0 && cost < other.cost * worthwhile;
  }
};

// The value, and the one on either side of it.
Axis around(const Axis& axis, std::uint64_t value) {
  const std::vector<std::uint64_t>& all = axis.values;
  const auto [first, last] = std::equal_range(all.begin(), all.end(), value);
  return {axis.name, {first - (first != all.begin()), last + (last != all.end())}};
}

// From the last value down.
Axis every(std::size_t step, const Axis& axis) {
  Axis fewer{axis.name, {}};
  for (std::size_t i = (axis.values.size() - 1) % step; i < axis.values.size(); i += step)
    fewer.values.push_back(axis.values[i]);
  return fewer;
}

}  // namespace

Search::Search(const Estimator& estimator, Goal goal, const Result* first_run)
    : estimator_(estimator),
      goal_(std::move(goal)),
      models_(estimator.models()),
      usages_(estimator.usages()),
      forecast_(
          first_run == nullptr || estimator.has_model_of(*first_run)
              ? estimator.estimate({&own_model()})
              : *first_run,
          [&estimator](std::span<const Observation> it) { return estimator.correction_by(it); }) {
  if (first_run != nullptr) forecast_.observe({}, *first_run);
  for (const Model* model : models_) {
    const Space& space = spaces_[model] = space_of(*model);
    // Several collectors share the time, and climbing fills in the gaps.
    const std::size_t step = models_.size() > 1 ? 2 : 1;
    std::vector<Settings> first =
        cross(space.fixed, std::array{every(step, space.axes[0]), space.axes[1]});
    first.emplace_back();
    consider(*model, first);
  }
}

void Search::consider(const Model& model, std::span<const Settings> settings) {
  const Usage& usage = usages_.at(&model);
  const Settings current = usage.current();
  std::set<Proposal> unseen;
  for (const Settings& wanted : settings) {
    const std::optional<Settings> whole =
        model.runtime().startable(current, changes_from(current, wanted));
    if (!whole) continue;
    const Proposal proposal{&model, changes_from(current, *whole)};
    if (!(usage.same_model && proposal.changes.empty()) && !estimates_.contains(proposal))
      unseen.insert(proposal);
  }
  const std::vector fresh(unseen.begin(), unseen.end());
  std::vector<Result> estimates(fresh.size());
  for_each_index(fresh.size(),
                 [&](std::size_t i) { estimates[i] = estimator_.estimate(scenario_of(fresh[i])); });
  for (std::size_t i = 0; i < fresh.size(); ++i) estimates_[fresh[i]] = std::move(estimates[i]);
  for (const Proposal& it : fresh) {
    if (!is_needless(it)) forecast_.add(it, estimates_.at(it));
  }
}

void Search::try_rivals(Evaluator& runs, HeapNeeds needs) {
  const Runtime& runtime = own_model().runtime();
  const Guards guards = goal_.around(forecast_.current()).guards;
  needs.most_memory = std::max({goal_.memory_bytes, guards.steady_bytes, guards.peak_bytes});
  needs.is_for_container = goal_.saves_memory();
  if (goal_.memory_bytes)
    needs.most_memory = *goal_.memory_bytes - compiler_margin(needs.beside_heap);
  Usage usage = usages_.at(&own_model());
  usage.same_model = false;
  for (const auto& [model, changes, slices] :
       runtime.concurrent_rivals(usage, forecast_.at({}).runs.front(), needs)) {
    if (runs.left() < 2) return;
    usages_[model] = usage;
    const Proposal proposal{model, changes};
    auto [run, control] = runs.evaluate(proposal);
    if (control) forecast_.observe({}, std::move(control));
    if (!run) continue;
    Result estimate = *run;
    runtime.foresee_memory(estimate, needs);
    forecast_.add(proposal, std::move(estimate));
    forecast_.observe(proposal, std::move(run));
  }
}

// Runs would be spent on telling such twins apart, and luck would choose among them.
bool Search::is_needless(const Proposal& proposal) const {
  constexpr double same_time = 1.005, same_size = 1.03;
  const Result& own = estimates_.at(proposal);
  const auto does_as_well = [&](const Result& it) {
    const auto is_no_higher = [&](const LimitKind& kind) {
      return !(goal_.*kind.limit) ||
             kind.value(it).value_or(0) <= same_size * kind.value(own).value_or(0);
    };
    return !it.out_of_memory && !it.near_out_of_memory &&
           it.command_seconds() <= same_time * own.command_seconds() &&
           goal_.bytes_of(it) <= same_size * goal_.bytes_of(own) &&
           std::ranges::all_of(limit_kinds(), is_no_higher);
  };
  return std::ranges::any_of(std::span(axes(*proposal.model)).subspan(main_axes),
                             [&](const Axis& lesser) {
                               Proposal simpler = proposal;
                               if (simpler.changes.erase(lesser.name) == 0) return false;
                               const auto found = estimates_.find(simpler);
                               return found != estimates_.end() && does_as_well(found->second);
                             });
}

Result Search::with_exact_counts(const Proposal& proposal) const {
  Result result = forecast_.at(proposal).predicted;
  if (!scenario_of(proposal).model->can_replay()) return result;
  if (const std::optional<Result> exact = estimator_.replay(scenario_of(proposal))) {
    result.counts = exact->counts;
    result.minor_causes = exact->minor_causes;
    result.major_causes = exact->major_causes;
  }
  return result;
}

Search::Space Search::space_of(const Model& model) const {
  const Settings current = usages_.at(&model).current();
  Space space;
  for (const std::string& text :
       model.runtime().search_space(estimator_.estimate({&model}), goal_.saves_memory())) {
    Axis axis = parse_axis(model.settings, text);
    if (axis.values.size() == 1 && space.axes.size() >= main_axes) {
      space.fixed[axis.name] = axis.values.front();
      continue;
    }
    if (std::ranges::count(axis.values, current.at(axis.name)) == 0)
      axis.values.push_back(current.at(axis.name));
    std::ranges::sort(axis.values);
    space.axes.push_back(std::move(axis));
  }
  if (space.axes.size() < main_axes) throw Error("{} has no settings to tune", model.name);
  return space;
}

// One collector's best may lie between the points at which it looked worse than another.
void Search::climb() {
  for (const Model* model : models_) climb(*model);
}

void Search::climb(const Model& model) {
  const Goal goal = goal_.around(forecast_.current());
  for (Standing last{HUGE_VAL, HUGE_VAL};;) {
    Standing best{HUGE_VAL, HUGE_VAL};
    Scenario centre{&model};
    for (const auto& [proposal, it] : forecast_.candidates()) {
      if (it.failed || it.predicted.model != model.name) continue;
      const Standing own{goal.allows(it.predicted) ? 0 : goal.expected_excess(it.predicted),
                         goal.rank(it.predicted).first};
      if (!(own < best)) continue;
      best = own;
      centre.pinned = proposal.changes;
    }
    if (!best.is_clearly_ahead_of(std::exchange(last, best))) return;
    consider(model, neighbours(centre));
  }
}

// A lesser setting often pays only by making room for a step in a main one.
std::vector<Settings> Search::neighbours(const Scenario& scenario) const {
  const auto& [fixed, axes] = spaces_.at(scenario.model);
  const Settings centre =
      overlaid(overlaid(usages_.at(scenario.model).current(), scenario.pinned), fixed);
  std::vector<Settings> all;
  for (const Axis& lesser : std::span(axes).subspan(main_axes)) {
    const std::array near{around(axes[0], centre.at(axes[0].name)),
                          around(axes[1], centre.at(axes[1].name)), lesser};
    for (const Settings& step : cross({}, near)) all.push_back(overlaid(centre, step));
  }
  return all;
}

}  // namespace gcsim

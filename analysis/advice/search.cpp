#include "analysis/advice/search.hpp"

#include <cmath>

#include "analysis/advice/choice.hpp"
#include "traces/error.hpp"

namespace gcsim {
namespace {

constexpr std::size_t main_axes = 2;

struct Standing {
  double excess;  // over the limits; zero within them
  double cost;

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

Search::Search(Forecast& forecast, Goal goal) : forecast_(forecast), goal_(goal) {
  for (const Model* model : forecast.models()) {
    const Space& space = spaces_[model] = space_of(*model);
    // Several collectors share the time, and climbing fills in the gaps.
    const std::size_t step = forecast.models().size() > 1 ? 2 : 1;
    forecast.consider(*model,
                      cross(space.fixed, std::array{every(step, space.axes[0]), space.axes[1]}));
  }
}

Search::Space Search::space_of(const Model& model) const {
  const Settings current = forecast_.usage(model).current();
  Space space;
  for (const std::string& text : model.runtime().search_space(
           forecast_.candidates().at({&model}).predicted, goal_.saves_memory())) {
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
  for (const Model* model : forecast_.models()) climb(*model);
}

void Search::climb(const Model& model) {
  for (Standing last{HUGE_VAL, HUGE_VAL};;) {
    Candidates own = forecast_.candidates();
    std::erase_if(own, [&](const auto& it) { return it.first.model != &model; });
    std::optional<Proposal> best = choose(own, goal_, Proof::likely);
    const bool fits = best.has_value();
    if (!fits) best = nearest(own, goal_, Proof::likely);
    if (!best) return;
    const Result& it = own.at(*best).predicted;
    const Standing now{fits ? 0 : goal_.excess(it), goal_.rank(it).first};
    if (!now.is_clearly_ahead_of(std::exchange(last, now))) return;
    forecast_.consider(model, neighbours(*best));
  }
}

// A lesser setting often pays only by making room for a step in a main one.
std::vector<Settings> Search::neighbours(const Proposal& proposal) const {
  const auto& [fixed, axes] = spaces_.at(proposal.model);
  const Settings centre =
      overlaid(overlaid(forecast_.usage(*proposal.model).current(), proposal.changes), fixed);
  std::vector<Settings> all;
  for (const Axis& lesser : std::span(axes).subspan(main_axes)) {
    const std::array near{around(axes[0], centre.at(axes[0].name)),
                          around(axes[1], centre.at(axes[1].name)), lesser};
    for (const Settings& step : cross({}, near)) all.push_back(overlaid(centre, step));
  }
  return all;
}

}  // namespace gcsim

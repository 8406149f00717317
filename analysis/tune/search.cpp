#include "analysis/tune/search.hpp"

#include "analysis/tune/choice.hpp"
#include "traces/error.hpp"

namespace gcsim {
namespace {

constexpr std::size_t main_axes = 2;

// The value, and the one on either side of it.
Axis around(const Axis& axis, std::uint64_t value) {
  const std::vector<std::uint64_t>& all = axis.values;
  const auto [first, last] = std::ranges::equal_range(all, value);
  return {axis.name, {first - (first != all.begin()), last + (last != all.end())}};
}

}  // namespace

Search::Search(Forecast& forecast, Goal goal) : forecast_(forecast), goal_(goal) {
  for (const Model* model : forecast.models()) {
    const Space& space = spaces_[model] = space_of(*model);
    forecast.consider(*model, cross(space.fixed, std::span(space.axes).first(main_axes)));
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

void Search::climb() {
  for (std::size_t known = 0;
       std::exchange(known, forecast_.candidates().size()) < forecast_.candidates().size();) {
    std::optional<Proposal> best = choose(forecast_.candidates(), goal_, Proof::likely);
    if (!best) best = nearest(forecast_.candidates(), goal_, Proof::likely);
    if (best) forecast_.consider(*best->model, neighbours(*best));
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

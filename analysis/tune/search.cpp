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
  const Model& model = forecast.model();
  const Settings current = forecast.usage().current();
  for (const std::string& text :
       model.runtime().search_space(forecast.candidates().at({}).predicted)) {
    Axis axis = parse_axis(model.settings, text);
    if (axis.values.size() == 1) {
      fixed_[axis.name] = axis.values.front();
      continue;
    }
    if (std::ranges::count(axis.values, current.at(axis.name)) == 0)
      axis.values.push_back(current.at(axis.name));
    std::ranges::sort(axis.values);
    axes_.push_back(std::move(axis));
  }
  if (axes_.size() < main_axes) throw Error("{} has no settings to tune", model.name);
  forecast.consider(cross(fixed_, std::span(axes_).first(main_axes)));
}

void Search::climb() {
  for (std::size_t known = 0;
       std::exchange(known, forecast_.candidates().size()) < forecast_.candidates().size();) {
    std::optional<Settings> best = choose(forecast_.candidates(), goal_, Proof::likely);
    if (!best) best = nearest(forecast_.candidates(), goal_, Proof::likely);
    if (best) forecast_.consider(neighbours(*best));
  }
}

// A lesser setting often pays only by making room for a step in a main one.
std::vector<Settings> Search::neighbours(const Settings& changes) const {
  const Settings centre = overlaid(overlaid(forecast_.usage().current(), changes), fixed_);
  std::vector<Settings> all;
  for (const Axis& lesser : std::span(axes_).subspan(main_axes)) {
    const std::array near{around(axes_[0], centre.at(axes_[0].name)),
                          around(axes_[1], centre.at(axes_[1].name)), lesser};
    for (const Settings& step : cross({}, near))
      all.push_back(changes_from(forecast_.usage().current(), overlaid(centre, step)));
  }
  return all;
}

}  // namespace gcsim

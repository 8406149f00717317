#include "analysis/sweep/scenarios.hpp"

#include <boost/algorithm/string.hpp>
#include <charconv>

#include "analysis/results/grid.hpp"
#include "runtimes/list.hpp"
#include "traces/error.hpp"

namespace gcsim {
namespace {

// Each is "NAME=VALUES".
using Items = std::vector<std::string>;

const SettingSpec* setting_of(const Model& model, const std::string& item) {
  return setting_named(model.settings, boost::trim_copy(item.substr(0, item.find('='))));
}

bool has_multiples(const Model& model, const std::string& item) {
  const SettingSpec* spec = setting_of(model, item);
  return spec != nullptr && spec == setting_named(model.settings, "heap") &&
         item.find('x', item.find('=')) != std::string::npos;
}

// Puts bytes for each "1.5x". What is not such a number is left for the parser to refuse.
std::string in_bytes(std::string item, Bytes minimum) {
  for (std::size_t end = item.find('='); (end = item.find('x', end + 1)) != std::string::npos;) {
    const std::size_t range = item.rfind("..", end);
    const std::size_t start = std::max(item.find_last_not_of("0123456789.", end - 1) + 1,
                                       range == std::string::npos ? 0 : range + 2);
    double factor = 0;
    if (std::from_chars(&item[start], &item[end], factor).ptr != &item[end]) break;
    const double grain = minimum >= Bytes{1 << 20} ? 1024 : 1;
    item.replace(start, end + 1 - start,
                 fmt::format("{:.0f}B", std::ceil(factor * minimum.real() / grain) * grain));
    end = start;
  }
  return item;
}

std::vector<const Model*> chosen_models(const SweepPlan& request, const TraceHeader& first) {
  std::vector<const Model*> chosen;
  for (const std::string& name : request.models) {
    if (std::ranges::count(chosen, &find_model(name)) == 0) chosen.push_back(&find_model(name));
  }
  if (!chosen.empty()) return chosen;
  const Model& own = default_model(first);
  const bool is_open = request.vary.empty() && request.set.empty();
  return is_open ? own.runtime().alternatives(own) : std::vector{&own};
}

Items items_for(const Model& model, std::span<const Model* const> chosen, Items items) {
  std::erase_if(items, [&](const std::string& item) {
    return setting_of(model, item) == nullptr && std::ranges::any_of(chosen, [&](const Model* it) {
             return setting_of(*it, item) != nullptr;
           });
  });
  return items;
}

Items default_axes(const Model& model, const Items& set, Items axes) {
  std::erase_if(axes, [&](const std::string& axis) {
    return std::ranges::any_of(set, [&](const std::string& item) {
      return setting_of(model, item) == setting_of(model, axis);
    });
  });
  return axes;
}

std::vector<Settings> grid_at(const Model& model, Items set, Items vary, Bytes minimum) {
  for (Items* items : {&set, &vary}) {
    for (std::string& item : *items) {
      if (has_multiples(model, item)) item = in_bytes(item, minimum);
    }
  }
  return parse_grid(model.settings, set, vary);
}

}  // namespace

Scenarios scenarios_of(const SweepPlan& request, const TraceHeader& first,
                       const MinimumHeaps& minimum_heaps) {
  const std::vector<const Model*> chosen = chosen_models(request, first);
  Items fixed;
  boost::split(fixed, boost::join(request.set, ","), [](char c) { return c == ','; });

  std::vector<std::pair<Items, Items>> wanted;
  std::vector<Scenario> searches;
  for (const Model* model : chosen) {
    const Items set = items_for(*model, chosen, fixed);
    const Items vary = request.vary.empty()
                           ? default_axes(*model, set,
                                          model->runtime().default_grid(
                                              *model, first, request.goal.saves_memory()))
                           : items_for(*model, chosen, request.vary);
    const auto relative = [&](const std::string& item) { return has_multiples(*model, item); };
    // A trial with any minimum finds mistakes before the search, which is slow.
    grid_at(*model, set, vary, Bytes{8 << 20});
    wanted.emplace_back(set, vary);
    if (model->runtime().has_fixed_heaps() || std::ranges::any_of(set, relative) ||
        std::ranges::any_of(vary, relative)) {
      Items others = set;
      std::erase_if(others, relative);
      searches.push_back({model, parse_settings(model->settings, others)});
    }
  }

  Scenarios scenarios;
  const std::vector<Bytes> minima = minimum_heaps(searches);
  for (std::size_t i = 0; i < searches.size(); ++i)
    scenarios.minimum_heaps[searches[i].model->name] = minima[i];
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const auto found = scenarios.minimum_heaps.find(chosen[i]->name);
    const Bytes minimum = found == scenarios.minimum_heaps.end() ? Bytes{} : found->second;
    for (Settings& pinned : grid_at(*chosen[i], wanted[i].first, wanted[i].second, minimum))
      scenarios.grid.push_back({chosen[i], std::move(pinned)});
  }
  if (scenarios.grid.size() * request.traces.size() > max_grid_points)
    throw UsageError("the grid has more than {} points", max_grid_points);
  return scenarios;
}

}  // namespace gcsim

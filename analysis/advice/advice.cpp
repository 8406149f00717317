#include "analysis/advice/advice.hpp"

#include <algorithm>
#include <cmath>

#include "runtimes/list.hpp"

namespace gcsim {
namespace {

double seconds_in(const Result& result, std::span<const Activity> parts) {
  double sum = 0;
  for (const Activity part : parts) sum += result.activity_seconds.at(ordinal(part)).second;
  return sum;
}

Gain gain_on(std::size_t trace, const SweepResults& results) {
  const Result& current = results.current.parts[trace];
  const Result& best = results.points[*results.best].parts[trace];
  return {*current.time.total_seconds - *best.time.total_seconds,
          results.corrections[trace].change_error(current, best)};
}

TraceAdvice advise_on(std::size_t trace, const SweepResults& results) {
  const auto seconds = [&](std::size_t point) {
    return *results.points[point].parts[trace].time.total_seconds;
  };
  std::size_t own = *results.best;
  for (std::size_t i = 0; i < results.points.size(); ++i) {
    if (seconds(i) < seconds(own) && results.goal.allows(results.points[i].parts[trace])) own = i;
  }
  return {gain_on(trace, results), own,
          seconds(own) > 0 ? seconds(*results.best) / seconds(own) - 1 : 0};
}

std::vector<std::string> at_edge(const SweepResults& results) {
  const Scenario& best = results.grid[*results.best];
  std::vector<std::string> names;
  for (const auto& [name, value] : best.pinned) {
    if (!results.varied.contains(name)) continue;
    bool below = false;
    bool above = false;
    for (const Scenario& other : results.grid) {
      if (other.model != best.model || !other.pinned.contains(name)) continue;
      below |= other.pinned.at(name) < value;
      above |= other.pinned.at(name) > value;
    }
    if (below != above && find_setting(best.model->settings, name).ordered) names.push_back(name);
  }
  return names;
}

}  // namespace

std::vector<Driver> drivers_of(const Result& current, const Result& best) {
  if (current.activity_seconds.empty() || best.activity_seconds.empty()) return {};
  using enum Activity;
  static const std::vector<std::pair<std::string, std::vector<Activity>>> groups{
      {"promotion", {promotion, allocation}},
      {"scanning roots", {roots}},
      {"marking", {marking, page_table}},
      {"sweeping", {sweeping}},
      {"weak tables", {weak}},
      {"compaction", {compaction}},
      {"page faults", {paging}},
      {"domains waiting for each other", {waiting}},
      {"the program itself", {mutator, barrier}}};
  std::vector<Driver> drivers;
  drivers.reserve(groups.size());
  for (const auto& [name, parts] : groups)
    drivers.push_back({name, seconds_in(current, parts), seconds_in(best, parts)});
  std::ranges::stable_sort(drivers.begin(), drivers.end() - 1, std::greater(),
                           &Driver::current_seconds);
  return drivers;
}

Advice advise(const SweepResults& results) {
  const Result current = results.current.whole();
  const Result& best = results.wholes[*results.best];
  constexpr double visible = 1.001;  // a smaller gain would be printed as none
  Advice advice{};
  advice.keep_current = results.current_is_known && best.model == current.model &&
                        results.goal.allows(current) &&
                        results.goal.rank(current).first <= results.goal.rank(best).first * visible;
  if (!advice.keep_current) advice.lines = results.lines_for(*results.best);
  if (results.current_is_known) advice.drivers = drivers_of(current, best);
  advice.hint = find_model(current.model).runtime().hint(current);
  for (std::size_t trace = 0; trace < results.current.parts.size(); ++trace)
    advice.traces.push_back(advise_on(trace, results));
  // Runs of one program err in the same direction, so their errors add up.
  for (const TraceAdvice& part : advice.traces)
    advice.gain = {advice.gain.seconds + part.gain.seconds, advice.gain.error + part.gain.error};
  advice.worst_trace =
      std::ranges::max_element(advice.traces, {}, &TraceAdvice::regret) - advice.traces.begin();
  advice.at_edge = at_edge(results);
  return advice;
}

}  // namespace gcsim

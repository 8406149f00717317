#include "analysis/sweep/request.hpp"

#include <boost/algorithm/string.hpp>
#include <charconv>
#include <cmath>

#include "analysis/results/result_json.hpp"

namespace gcsim {
namespace {

Goal goal_from_json(const Json& in) {
  Goal goal{.least = parse_objective(in.at("minimize")),
            .same_input = in.value("same_input", false)};
  for (const LimitKind& kind : limit_kinds()) {
    if (in.at("limits").contains(kind.key)) goal.*kind.limit = in["limits"][kind.key].get<double>();
  }
  return goal;
}

}  // namespace

double parse_seconds(const std::string& text) {
  static const std::map<std::string, double> units{
      {"h", 3600}, {"m", 60}, {"min", 60}, {"s", 1}, {"ms", 1e-3}, {"us", 1e-6}, {"µs", 1e-6}};
  double number = 0;
  const char* end = text.data() + text.size();
  const char* rest = std::from_chars(text.data(), end, number).ptr;
  const auto unit = units.find(boost::to_lower_copy(boost::trim_copy(std::string(rest, end))));
  if (unit == units.end() || !(number > 0 && number < 1e12)) {
    throw UsageError("'{}' is not a time such as 20ms (the units are h, min, s, ms and us)", text);
  }
  return number * unit->second;
}

Objective parse_objective(const std::string& text) {
  const auto* found = std::ranges::find(objective_names, boost::to_lower_copy(text));
  if (found == objective_names.end())
    throw UsageError("--minimize {}: expected time, memory or delay", text);
  return static_cast<Objective>(found - objective_names.begin());
}

Json to_json(const Goal& goal) {
  Json out = Json::object();
  for (const LimitKind& kind : limit_kinds()) {
    const Figure limit = goal.*kind.limit;
    if (!limit) continue;
    out[kind.key] =
        kind.figure.measure == Measure::bytes ? Json(std::llround(*limit)) : Json(*limit);
  }
  return out;
}

Json to_json(const SweepPlan& request) {
  Json out{{"traces", request.traces},
           {"baselines", Json::array()},
           {"models", request.models},
           {"match", request.match},
           {"set", request.set},
           {"vary", request.vary},
           {"exact", request.exact},
           {"limits", to_json(request.goal)},
           {"minimize", objective_names.at(ordinal(request.goal.least))},
           {"same_input", request.goal.same_input},
           {"cache_model", request.options.cache_model},
           {"cache_sampling", request.options.cache_sampling},
           {"profile", to_json(request.options.profile)}};
  for (const std::vector<Result>& baseline : request.baselines)
    out["baselines"].push_back(to_json(baseline));
  return out;
}

SweepPlan request_from_json(const Json& in) {
  SweepPlan request;
  in.at("traces").get_to(request.traces);
  for (const Json& baseline : in.at("baselines"))
    request.baselines.push_back(results_from_json(baseline));
  in.at("models").get_to(request.models);
  in.at("match").get_to(request.match);
  in.at("set").get_to(request.set);
  in.at("vary").get_to(request.vary);
  in.at("exact").get_to(request.exact);
  request.goal = goal_from_json(in);
  request.options = {profile_from_json(in.at("profile")), in.at("cache_model").get<bool>(),
                     in.at("cache_sampling").get<unsigned>()};
  if (request.traces.empty()) throw Error("it names no trace");
  return request;
}

}  // namespace gcsim

#include "analysis/sweep/request.hpp"

#include <boost/algorithm/string.hpp>
#include <charconv>
#include <cmath>

#include "analysis/report/result_json.hpp"

namespace gcsim {
namespace {

Figure figure_at(const Json& in, const char* key) {
  return in.contains(key) ? Figure(in[key].get<double>()) : Figure();
}

}  // namespace

double Limits::excess(const Result& result) const {
  if (result.out_of_memory) return HUGE_VAL;
  return std::max(memory_bytes ? top_of_memory(result) / *memory_bytes : 0,
                  pause_seconds ? top_of_longest_pause(result) / *pause_seconds : 0);
}

double parse_seconds(const std::string& text) {
  static const std::map<std::string, double> units{
      {"s", 1}, {"ms", 1e-3}, {"us", 1e-6}, {"µs", 1e-6}};
  double number = 0;
  const char* end = text.data() + text.size();
  const char* rest = std::from_chars(text.data(), end, number).ptr;
  const auto unit = units.find(boost::to_lower_copy(boost::trim_copy(std::string(rest, end))));
  if (unit == units.end() || !(number > 0 && number < 1e12)) {
    throw UsageError("'{}' is not a time such as 20ms (the units are s, ms and us)", text);
  }
  return number * unit->second;
}

Json to_json(const SweepRequest& request) {
  Json out{{"traces", request.traces},
           {"baselines", Json::array()},
           {"models", request.models},
           {"match", request.match},
           {"set", request.set},
           {"vary", request.vary},
           {"exact", request.exact},
           {"cache_model", request.options.cache_model},
           {"cache_sampling", request.options.cache_sampling},
           {"profile", to_json(request.options.profile)}};
  for (const std::vector<Result>& baseline : request.baselines)
    out["baselines"].push_back(to_json(baseline));
  if (request.limits.memory_bytes) out["max_memory_bytes"] = *request.limits.memory_bytes;
  if (request.limits.pause_seconds) out["max_pause_seconds"] = *request.limits.pause_seconds;
  return out;
}

SweepRequest request_from_json(const Json& in) {
  SweepRequest request;
  in.at("traces").get_to(request.traces);
  for (const Json& baseline : in.at("baselines"))
    request.baselines.push_back(results_from_json(baseline));
  in.at("models").get_to(request.models);
  in.at("match").get_to(request.match);
  in.at("set").get_to(request.set);
  in.at("vary").get_to(request.vary);
  in.at("exact").get_to(request.exact);
  request.limits = {figure_at(in, "max_memory_bytes"), figure_at(in, "max_pause_seconds")};
  request.options = {profile_from_json(in.at("profile")), in.at("cache_model").get<bool>(),
                     in.at("cache_sampling").get<unsigned>()};
  if (request.traces.empty()) throw Error("it names no trace");
  return request;
}

}  // namespace gcsim

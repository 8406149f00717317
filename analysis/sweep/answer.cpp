#include "analysis/sweep/answer.hpp"

#include <cmath>

#include "analysis/report/result_json.hpp"
#include "analysis/sweep/shortlist.hpp"

namespace gcsim {
namespace {

Json to_json(const Gain& gain) {
  return {{"seconds", gain.seconds},
          {"seconds_low", gain.seconds - gain.error},
          {"seconds_high", gain.seconds + gain.error},
          {"worth_tuning", gain.worth_tuning()}};
}

Json to_json(const Advice& advice) {
  Json out{{"gain", to_json(advice.gain)}, {"drivers", Json::array()}, {"at_edge", advice.at_edge}};
  if (!advice.lines.environment.empty()) out["environment"] = advice.lines.environment;
  if (!advice.lines.flags.empty()) out["flags"] = advice.lines.flags;
  if (!advice.lines.source.empty()) out["source"] = advice.lines.source;
  for (const auto& [name, current, best] : advice.drivers) {
    out["drivers"].push_back(
        {{"name", name}, {"current_seconds", current}, {"best_seconds", best}});
  }
  out["worst_case"] = {{"trace", advice.worst_trace},
                       {"regret", advice.traces[advice.worst_trace].regret}};
  return out;
}

Json trace_json(const Answer& answer, std::size_t trace) {
  const SweepResults& results = answer.results;
  Json out{{"path", answer.request.traces[trace]},
           {"current", to_json(results.current.parts[trace])}};
  if (!answer.advice) return out;
  const TraceAdvice& advice = answer.advice->traces[trace];
  out.update({{"best", to_json(results.points[*results.best].parts[trace])},
              {"gain", to_json(advice.gain)},
              {"own_best", advice.own_best},
              {"regret", advice.regret}});
  return out;
}

}  // namespace

Gain Verification::gain() const {
  const auto noise = [](const Result& result) {
    const auto found = result.spread.find("time.total_seconds");
    return found == result.spread.end() ? 0 : found->second;
  };
  return {*current.time.total_seconds - *best.time.total_seconds,
          std::hypot(noise(current), noise(best))};
}

Answer::Answer(SweepRequest asked, SweepResults found)
    : request(std::move(asked)),
      results(std::move(found)),
      frontier(gcsim::frontier(results.wholes)) {
  if (results.best) advice = advise(results);
  warnings =
      results.best ? results.wholes[*results.best].warnings : results.current.whole().warnings;
  warnings.insert(warnings.end(), results.warnings.begin(), results.warnings.end());
}

std::string to_json_text(const Answer& answer) {
  const SweepResults& results = answer.results;
  Json out{{"schema", result_schema},
           {"kind", "sweep"},
           {"points", Json::array()},
           {"frontier", answer.frontier},
           {"best", nullptr}};
  for (const Result& point : results.wholes) out["points"].push_back(to_json(point));
  if (answer.advice) {
    out["best"] = to_json(results.wholes[*results.best]);
    out["best_index"] = *results.best;
    out["advice"] = to_json(*answer.advice);
  }
  out["current"] = to_json(results.current.whole());
  for (const auto& [model, size] : results.minimum_heaps)
    out["minimum_heap_bytes"][std::string(model)] = size.count;
  out["limits"] = Json::object();
  if (const Figure bytes = answer.results.limits.memory_bytes)
    out["limits"]["memory_bytes"] = std::llround(*bytes);
  if (const Figure seconds = answer.results.limits.pause_seconds)
    out["limits"]["pause_seconds"] = *seconds;
  for (std::size_t trace = 0; trace < answer.request.traces.size(); ++trace)
    out["traces"].push_back(trace_json(answer, trace));
  if (const auto& real = answer.verification) {
    out["verification"] = {{"current", to_json(real->current)},
                           {"best", to_json(real->best)},
                           {"gain", to_json(real->gain())}};
  }
  out["warnings"] = answer.warnings;
  return pretty(out);
}

}  // namespace gcsim

#include "analysis/report/answer_report.hpp"
#include "analysis/report/container_report.hpp"
#include "analysis/report/site_report.hpp"
#include "analysis/report/verdict.hpp"
#include "analysis/results/result_json.hpp"
#include "analysis/sweep/request.hpp"

namespace gcsim {
namespace {

Json to_json(const Gain& gain) {
  return {{"seconds", gain.seconds},
          {"seconds_low", gain.seconds - gain.error},
          {"seconds_high", gain.seconds + gain.error},
          {"worth_tuning", gain.worth_tuning()}};
}

void put_lines(Json& out, const PasteLines& lines) {
  if (!lines.environment.empty()) out["environment"] = lines.environment;
  if (!lines.flags.empty()) out["flags"] = lines.flags;
  if (!lines.source.empty()) out["source"] = lines.source;
}

Json to_json(const Advice& advice, const PasteLines& lines) {
  Json out{{"gain", to_json(advice.gain)},
           {"drivers", Json::array()},
           {"at_edge", advice.at_edge},
           {"keep_current", advice.keep_current}};
  put_lines(out, lines);
  for (const auto& [name, current, best] : advice.drivers) {
    out["drivers"].push_back(
        {{"name", name}, {"current_seconds", current}, {"best_seconds", best}});
  }
  if (advice.traces.empty()) return out;
  out["worst_case"] = {{"trace", advice.worst_trace},
                       {"regret", advice.traces[advice.worst_trace].regret}};
  return out;
}

Json trace_json(const Answer& answer, std::size_t trace) {
  const SweepResults& results = answer.results;
  Json out{{"path", answer.traces[trace]}, {"current", to_json(results.current.parts[trace])}};
  if (!answer.advice) return out;
  const TraceAdvice& advice = answer.advice->traces[trace];
  out.update({{"best", to_json(results.points[*results.best].parts[trace])},
              {"gain", to_json(advice.gain)},
              {"own_best", advice.own_best},
              {"regret", advice.regret}});
  return out;
}

void leave_out_current(Json& document) {
  document.erase("current");
  if (document.contains("advice")) document["advice"].erase("gain");
  for (Json& trace : document["traces"]) {
    trace.erase("current");
    trace.erase("gain");
  }
}

}  // namespace

std::string to_json_text(const Answer& answer) {
  const SweepResults& results = answer.results;
  Json out{{"schema", result_schema},           {"kind", "sweep"},
           {"tuned", !answer.measured.empty()}, {"points", Json::array()},
           {"frontier", answer.frontier},       {"best", nullptr}};
  for (const Result& point : results.wholes) out["points"].push_back(to_json(point));
  if (answer.advice) {
    out["best"] = to_json(results.wholes[*results.best]);
    out["best_index"] = *results.best;
    out["advice"] = to_json(*answer.advice, answer.lines());
    out["advice"]["gain"]["needs_measuring"] = answer.gain_is_vague();
    if (const auto container = answer.container()) out["advice"].update(to_json(*container));
  }
  out["current"] = to_json(results.current.whole());
  for (const auto& [model, size] : results.minimum_heaps)
    out["minimum_heap_bytes"][std::string(model)] = size.count;
  out["limits"] = to_json(results.goal);
  out["minimize"] = objective_names.at(ordinal(results.goal.least));
  if (results.nearest) {
    out["nearest"] = to_json(results.wholes[*results.nearest]);
    if (!answer.awaits_a_run())
      put_lines(out["nearest_line"] = Json::object(), results.lines_for(*results.nearest));
    for (const LimitKind* kind : limits_in_the_way(answer)) out["in_the_way"].push_back(kind->key);
    if (!out.contains("in_the_way"))
      out["in_the_way"].push_back(results.goal.guards.pause_seconds ? "pause_seconds"
                                                                    : "memory_bytes");
  }
  if (const auto point = answer.for_this_input()) {
    out["same_input"] = {{"index", *point}};
    put_lines(out["same_input"], results.lines_for(*point));
  }
  if (const Figure guard = results.goal.guards.steady_bytes)
    out["steady_limit_bytes"] = std::llround(*guard);
  for (const Result& setting : answer.measured) out["measured"].push_back(to_json(setting));
  for (std::size_t trace = 0; trace < answer.traces.size(); ++trace)
    out["traces"].push_back(trace_json(answer, trace));
  if (const auto& real = answer.verification) {
    out["verification"] = {{"current", to_json(real->current)},
                           {"best", to_json(real->best)},
                           {"gain", to_json(real->gain())},
                           {"limits_held", real->limits_held}};
  }
  for (const Site& site : answer.sites) out["sites"].push_back(to_json(site));
  if (!answer.without_trace.empty()) out["without_trace"] = answer.without_trace;
  out["processes"] = answer.processes;
  if (const Figure share = answer.current_run().cpu_share()) out["cpu_share"] = *share;
  if (!answer.left_out.empty()) out["left_out"] = answer.left_out;
  put_warnings(out, answer.warnings);
  if (!results.current_is_known) leave_out_current(out);
  return pretty(out);
}

}  // namespace gcsim

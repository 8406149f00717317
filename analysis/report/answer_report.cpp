#include "analysis/report/answer_report.hpp"

#include <fmt/format.h>

#include <numeric>

#include "analysis/report/site_report.hpp"
#include "analysis/report/verdict.hpp"
#include "analysis/results/format.hpp"

namespace gcsim {
namespace {

constexpr std::size_t most_rows = 12;

// Every point of a small grid, or else evenly spaced ones of the frontier.
std::vector<std::size_t> rows_to_show(const Answer& answer) {
  const std::vector<Result>& all = answer.results.wholes;
  std::vector<std::size_t> rows(all.size());
  std::iota(rows.begin(), rows.end(), 0);
  if (rows.size() <= most_rows) return rows;
  rows.clear();
  const std::size_t count = std::min(answer.frontier.size(), most_rows);
  for (std::size_t i = 0; i < count; ++i) {
    rows.push_back(
        answer.frontier[i * (answer.frontier.size() - 1) / std::max<std::size_t>(count - 1, 1)]);
  }
  if (answer.results.best && std::ranges::count(rows, answer.results.best) == 0)
    rows.push_back(*answer.results.best);
  std::ranges::stable_sort(rows, {},
                           [&](std::size_t i) { return all[i].memory.peak_resident_bytes; });
  return rows;
}

// A row shows the likeliest figures of this input, and a limit is held against more.
const char* breach_text(const Result& point, const Goal& goal) {
  for (const LimitKind& kind : limit_kinds()) {
    if (goal.*kind.limit && kind.value(point) > goal.*kind.limit) return "over the limit";
  }
  const bool in_a_long_run =
      goal.excess_over_container(point) > 1 ||
      (goal.guards.steady_bytes && point.steady_command_bytes() > goal.guards.steady_bytes);
  return in_a_long_run ? "too large in a long run" : "may be over the limit";
}

std::string points_table(const Answer& answer) {
  const SweepResults& results = answer.results;
  Table table("lrrrrll");
  table.add({"Setting", "CPU time", "GC share", "memory", "longest pause", "engine", ""});
  const auto add = [&](const Result& it, const char* note) {
    if (it.out_of_memory)
      return table.add(
          {setting_label(answer, it), "", "", "", "", it.engine_name(), "out of memory"});
    table.add({setting_label(answer, it), format_seconds(it.command_seconds()),
               format_share(*it.time.gc_share), format_bytes(it.command_bytes()),
               format_seconds(*it.pauses.max_seconds), it.engine_name(), note});
  };
  if (results.current_is_known) add(results.current.whole(), "current");
  for (const std::size_t i : rows_to_show(answer)) {
    const Result& point = results.wholes[i];
    const bool unsure = results.goal.is_about_pauses() && !point.is_exact();
    add(point, i == results.best             ? "best"
               : point.near_out_of_memory    ? "nearly out of memory"
               : !results.goal.allows(point) ? breach_text(point, results.goal)
               : unsure                      ? "pause not confirmed"
                                             : "");
  }
  if (results.wholes.size() <= most_rows) return table.text();
  return fmt::format("Of {} settings, {} {} on the frontier of time against memory.\n\n{}",
                     format_count(static_cast<double>(results.wholes.size())),
                     answer.frontier.size(), answer.frontier.size() == 1 ? "is" : "are",
                     table.text());
}

std::string minimum_heaps_table(const SweepResults& results) {
  Table table("lr");
  table.add({"Minimum heap", ""});
  for (const auto& [model, size] : results.minimum_heaps)
    table.add({fmt::format("  {}", model), format_bytes(size.real())});
  return table.text();
}

std::string verdict_text(const Verdict& verdict) {
  std::vector<std::string> parts{verdict.heading + '\n'};
  for (const std::string& line : verdict.lines) parts.push_back("    " + line + '\n');
  if (!verdict.notes.empty()) parts.push_back(fmt::format("{}\n", fmt::join(verdict.notes, "\n")));
  Table table("lrrl");
  for (const auto& row : verdict.figures) table.add(row);
  if (!verdict.figures.empty()) parts.push_back(table.text());
  return fmt::format("{}", fmt::join(parts, "\n"));
}

std::string runs_table(const Answer& answer) {
  Table table("lrrrrrrl");
  const bool shows_delay = answer.results.goal.needs_wall_clock();
  const bool saw_collector = answer.without_trace.empty();
  table.add({"As measured", "runs", "CPU time", saw_collector ? "GC share" : "", "memory",
             saw_collector ? "longest pause" : "", shows_delay ? "delay" : "", ""});
  for (const Result& it : answer.measured) {
    table.add({"  " + setting_label(answer, it), std::to_string(it.runs),
               format_seconds(it.command_seconds()),
               saw_collector ? format_share(*it.time.gc_share) : "",
               format_bytes(it.command_bytes()),
               saw_collector ? format_figure(it.pauses.max_seconds, Measure::seconds) : "",
               shows_delay ? format_figure(it.pauses.delay_seconds, Measure::seconds) : "",
               &it == &answer.measured.front()  ? "current"
               : answer.results.goal.allows(it) ? ""
                                                : "over the limit"});
  }
  return table.text();
}

std::string drivers_table(const Advice& advice) {
  Table table("lrr");
  table.add({"What drives the cost", "now", "advised"});
  for (const auto& [name, current, best] : advice.drivers) {
    if (current + best > 0) table.add({"  " + name, format_seconds(current), format_seconds(best)});
  }
  return table.text() + (advice.hint.empty() ? "" : "  " + advice.hint + '\n');
}

std::string traces_table(const Answer& answer) {
  const SweepResults& results = answer.results;
  Table table("lrrrlrl");
  table.add({"Trace", "current", "best", "memory", "its own best", "slower than that", ""});
  for (std::size_t i = 0; i < answer.traces.size(); ++i) {
    const TraceAdvice& advice = answer.advice->traces[i];
    const Result& best = results.points[*results.best].parts[i];
    table.add({format_command({answer.traces[i]}),
               format_seconds(*results.current.parts[i].time.total_seconds),
               format_seconds(*best.time.total_seconds),
               format_bytes(*best.memory.peak_resident_bytes),
               setting_label(answer, results.points[advice.own_best].parts[i]),
               format_share(advice.regret), i == answer.advice->worst_trace ? "worst case" : ""});
  }
  return table.text();
}

}  // namespace

std::string report(const Answer& answer) {
  std::vector<std::string> parts{verdict_text(verdict_of(answer))};
  if (answer.advice && !answer.advice->keep_current && !answer.advice->drivers.empty())
    parts.push_back(drivers_table(*answer.advice));
  if (!answer.traces.empty()) parts.push_back(points_table(answer));
  if (!answer.results.minimum_heaps.empty()) parts.push_back(minimum_heaps_table(answer.results));
  if (answer.advice && answer.traces.size() > 1 && answer.results.current_is_known)
    parts.push_back(traces_table(answer));
  if (!answer.measured.empty()) parts.push_back(runs_table(answer));
  return fmt::format("{}", fmt::join(parts, "\n"));
}

std::string sites_report(const Answer& answer) {
  return answer.sites.empty() ? "" : '\n' + brief_report(answer.sites);
}

}  // namespace gcsim

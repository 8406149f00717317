#include <fmt/format.h>

#include <numeric>

#include "analysis/report/format.hpp"
#include "analysis/report/report.hpp"
#include "analysis/sweep/answer.hpp"

namespace gcsim {
namespace {

constexpr std::size_t most_rows = 12;

std::string label(const Answer& answer, const Result& result) {
  const bool own_model = std::ranges::all_of(answer.results.grid, [&](const Scenario& it) {
    return it.model->name == answer.results.current.parts.front().model;
  });
  return (own_model ? "" : result.model + ' ') + describe_settings(result);
}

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

std::string points_table(const Answer& answer) {
  const SweepResults& results = answer.results;
  Table table("lrrrrll");
  table.add({"Setting", "CPU time", "GC share", "memory", "longest pause", "engine", ""});
  const auto add = [&](const Result& it, const char* note) {
    if (it.out_of_memory)
      return table.add({label(answer, it), "", "", "", "", it.engine, "out of memory"});
    table.add({label(answer, it), format_seconds(*it.time.total_seconds),
               format_share(*it.time.gc_share), format_bytes(*it.memory.peak_resident_bytes),
               format_seconds(*it.pauses.max_seconds), it.engine, note});
  };
  add(results.current.whole(), "current");
  for (const std::size_t i : rows_to_show(answer)) {
    const Result& point = results.wholes[i];
    const bool unsure = results.limits.pause_seconds && point.engine != "exact";
    add(point, i == results.best                  ? "best"
               : results.limits.excess(point) > 1 ? "over the limit"
               : unsure                           ? "pause not confirmed"
                                                  : "");
  }
  if (results.wholes.size() <= most_rows) return table.text();
  return fmt::format("Of {} settings, {} are on the frontier of time against memory.\n\n{}",
                     format_count(static_cast<double>(results.wholes.size())),
                     answer.frontier.size(), table.text());
}

std::string minimum_heaps_table(const SweepResults& results) {
  Table table("lr");
  table.add({"Minimum heap", ""});
  for (const auto& [model, size] : results.minimum_heaps)
    table.add({fmt::format("  {}", model), format_bytes(size.real())});
  return table.text();
}

std::string limits_text(const Limits& limits) {
  std::vector<std::string> parts;
  if (limits.memory_bytes) parts.push_back(" within " + format_bytes(*limits.memory_bytes));
  if (limits.pause_seconds)
    parts.push_back(" with pauses of at most " + format_seconds(*limits.pause_seconds));
  return fmt::format("{}", fmt::join(parts, " and"));
}

std::string change_text(const Gain& gain, const Result& from) {
  const double size = std::abs(gain.seconds);
  return fmt::format("{} {} ± {}, {} of the CPU time", gain.seconds < 0 ? "costs" : "saves",
                     format_seconds(size), format_seconds(gain.error),
                     format_share(size / std::max(*from.time.total_seconds, 1e-12)));
}

std::string verdict(const Answer& answer) {
  const Advice& advice = *answer.advice;
  const Result current = answer.results.current.whole();
  const Result& best = answer.results.wholes[*answer.results.best];
  std::string text =
      fmt::format("The fastest{} is {}. It {}.\n", limits_text(answer.results.limits),
                  label(answer, best), change_text(advice.gain, current));
  if (answer.results.limits.excess(current) > 1) {
    text += "The current settings are over the limit.\n";
  } else if (!advice.gain.worth_tuning() && best.model == current.model) {
    text += advice.gain.seconds < -advice.gain.error
                ? "This is not worth tuning: the current settings are faster.\n"
                : "This is not worth tuning: the gain is inside the error.\n";
  }
  if (!advice.lines.environment.empty())
    text += fmt::format("\n    {}\n", advice.lines.environment);
  if (!advice.lines.flags.empty()) text += fmt::format("\n    {}\n", advice.lines.flags);
  if (!advice.lines.source.empty())
    text += fmt::format("\n{}\n\n    {}\n", advice.lines.why_source, advice.lines.source);
  if (!advice.at_edge.empty()) {
    text += fmt::format("\nThat is at the grid's edge in {}, so a wider grid may do better.\n",
                        fmt::join(advice.at_edge, " and "));
  }
  return text;
}

std::string drivers_table(const Advice& advice) {
  Table table("lrr");
  table.add({"What drives the cost", "current", "best"});
  for (const auto& [name, current, best] : advice.drivers) {
    if (current + best > 0) table.add({"  " + name, format_seconds(current), format_seconds(best)});
  }
  return table.text() + (advice.hint.empty() ? "" : "  " + advice.hint + '\n');
}

std::string traces_table(const Answer& answer) {
  const SweepResults& results = answer.results;
  Table table("lrrrlrl");
  table.add({"Trace", "current", "best", "memory", "its own best", "slower than that", ""});
  for (std::size_t i = 0; i < answer.request.traces.size(); ++i) {
    const TraceAdvice& advice = answer.advice->traces[i];
    const Result& best = results.points[*results.best].parts[i];
    table.add({format_command({answer.request.traces[i]}),
               format_seconds(*results.current.parts[i].time.total_seconds),
               format_seconds(*best.time.total_seconds),
               format_bytes(*best.memory.peak_resident_bytes),
               label(answer, results.points[advice.own_best].parts[i]), format_share(advice.regret),
               i == answer.advice->worst_trace ? "worst case" : ""});
  }
  return table.text();
}

}  // namespace

std::string report(const Answer& answer) {
  std::vector<std::string> parts{points_table(answer)};
  if (!answer.results.minimum_heaps.empty()) parts.push_back(minimum_heaps_table(answer.results));
  if (!answer.advice) {
    parts.push_back(
        fmt::format("No setting of the grid runs{}.\n", limits_text(answer.results.limits)));
  } else {
    parts.push_back(drivers_table(*answer.advice));
    if (answer.request.traces.size() > 1) parts.push_back(traces_table(answer));
    parts.push_back(verdict(answer));
  }
  if (const auto& real = answer.verification) {
    parts.push_back(fmt::format("Measured, it {}:\n\n{}", change_text(real->gain(), real->current),
                                report({real->current, real->best})));
  }
  return fmt::format("{}", fmt::join(parts, "\n"));
}

}  // namespace gcsim

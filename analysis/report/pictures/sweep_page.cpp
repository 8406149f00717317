#include <fmt/format.h>

#include <set>

#include "analysis/report/format.hpp"
#include "analysis/report/pictures/page.hpp"
#include "analysis/report/pictures/pages.hpp"
#include "analysis/report/report.hpp"
#include "runtimes/list.hpp"

namespace gcsim {
namespace {

using Style = Series::Style;
using Spacing = Chart::Axis::Spacing;

// One side of a heat map. Without a setting, it has a single row or column.
struct Side {
  const SettingSpec* spec = nullptr;
  std::vector<std::uint64_t> values{0};

  [[nodiscard]] std::size_t place(const Scenario& scenario) const {
    return spec == nullptr
               ? 0
               : std::ranges::lower_bound(values, scenario.pinned.find(spec->name)->second) -
                     values.begin();
  }
  [[nodiscard]] std::vector<std::string> labels() const {
    std::vector<std::string> all;
    all.reserve(values.size());
    for (const std::uint64_t value : values)
      all.push_back(spec == nullptr ? "" : format_setting_value(*spec, value));
    return all;
  }
  [[nodiscard]] std::string_view name() const { return spec == nullptr ? "" : spec->name; }
};

// The first two settings that vary.
std::array<Side, 2> sides_of(const std::vector<Scenario>& grid, const Model& model) {
  std::array<Side, 2> sides;
  std::size_t found = 0;
  for (const SettingSpec& spec : model.settings) {
    std::set<std::uint64_t> values;
    for (const Scenario& it : grid) {
      if (it.model == &model && it.pinned.contains(spec.name))
        values.insert(it.pinned.find(spec.name)->second);
    }
    if (values.size() > 1 && found < sides.size())
      sides[found++] = {&spec, {values.begin(), values.end()}};
  }
  return sides;
}

std::string detail(const Result& it) {
  return fmt::format("{} {}: {}, GC {}, {} ({})", it.model, describe_settings(it),
                     format_seconds(*it.time.total_seconds), format_share(*it.time.gc_share),
                     format_bytes(*it.memory.peak_resident_bytes), it.engine);
}

// Where more settings vary, a cell shows the fastest of its points. Values are shares.
template <class Value>
HeatMap heat_map(const Answer& answer, const Model& model, Value value) {
  const SweepResults& results = answer.results;
  const auto [rows, columns] = sides_of(results.grid, model);
  HeatMap map{
      fmt::format("{} \\ {}", rows.name(), columns.name()), rows.labels(), columns.labels(), {}};
  map.cells.resize(map.rows.size() * map.columns.size());
  std::vector<double> seconds(map.cells.size(), HUGE_VAL);
  for (std::size_t i = 0; i < results.grid.size(); ++i) {
    const Result& point = results.wholes[i];
    if (results.grid[i].model != &model || point.out_of_memory) continue;
    const std::size_t at =
        rows.place(results.grid[i]) * map.columns.size() + columns.place(results.grid[i]);
    const double rank = i == results.best ? 0 : *point.time.total_seconds;
    if (rank >= seconds[at]) continue;
    seconds[at] = rank;
    map.cells[at] = {value(point), fmt::format("{:.0f}%", 100 * value(point)), detail(point),
                     i == results.best, results.limits.excess(point) > 1};
  }
  return map;
}

Chart frontier_chart(const Answer& answer) {
  const SweepResults& results = answer.results;
  const auto dot = [](const Result& it) {
    return Series::Point{mebibytes(*it.memory.peak_resident_bytes), *it.time.total_seconds,
                         detail(it)};
  };
  Series best{"best", Style::marks, Ink::green};
  if (results.best) best.points.push_back(dot(results.wholes[*results.best]));
  Series frontier{"frontier", Style::dotted_line, Ink::blue};
  for (const std::size_t i : answer.frontier) frontier.points.push_back(dot(results.wholes[i]));
  Series all{"all settings", Style::dots, Ink::grey};
  for (const Result& point : results.wholes) {
    if (!point.out_of_memory) all.points.push_back(dot(point));
  }
  return {{"peak resident MiB", Spacing::fitted},
          {"CPU seconds", Spacing::fitted},
          {best,
           {"current", Style::marks, Ink::orange, {dot(results.current.whole())}},
           frontier,
           all}};
}

// A line for each collector that has a heap of fixed size, through its fastest point at each size.
Chart heap_chart(const SweepResults& results) {
  Chart chart{{"heap MiB", Spacing::logarithmic}, {"CPU seconds", Spacing::fitted}, {}};
  for (const Model* listed : models()) {
    const Model& model = *listed;
    const SettingSpec* heap = setting_named(model.settings, "heap");
    std::map<std::uint64_t, const Result*> fastest;
    for (const Result& point : results.wholes) {
      if (heap == nullptr || point.model != model.name || point.out_of_memory) continue;
      const auto size = point.settings.find(heap->name);
      if (size == point.settings.end()) continue;
      const Result*& best = fastest[size->second];
      if (best == nullptr || point.time.total_seconds < best->time.total_seconds) best = &point;
    }
    if (fastest.size() < 2) continue;
    Series line{std::string(model.name), Style::dotted_line,
                static_cast<Ink>(chart.series.size() % inks)};
    for (const auto& [size, point] : fastest)
      line.points.push_back(
          {mebibytes(static_cast<double>(size)), *point->time.total_seconds, detail(*point)});
    chart.series.push_back(std::move(line));
  }
  return chart;
}

Chart drivers_chart(const Advice& advice) {
  Series before{"current", Style::bars, Ink::orange};
  Series after{"best", Style::bars, Ink::green};
  for (const auto& [name, current, best] :
       std::span(advice.drivers).first(advice.drivers.size() - 1)) {
    if (current + best == 0) continue;
    before.points.push_back({1e3 * current, 0, name});
    after.points.push_back({1e3 * best, 0, name});
  }
  return {{"milliseconds"}, {}, {before, after}};
}

}  // namespace

std::string sweep_page(const Answer& answer) {
  const SweepResults& results = answer.results;
  std::vector<std::string> commands;
  for (const Result& part : results.current.parts) commands.push_back(format_command(part.command));
  Page page(
      fmt::format("A sweep of {} settings", format_count(static_cast<double>(results.grid.size()))),
      fmt::format("{}", fmt::join(commands, "; ")), answer.warnings);
  page.add("Time against memory", frontier_chart(answer));
  if (const Chart chart = heap_chart(results); !chart.series.empty())
    page.add("Time against heap size", chart);
  if (answer.advice) page.add("What drives the cost", drivers_chart(*answer.advice));
  const double current = std::max(*results.current.whole().time.total_seconds, 1e-12);
  const std::string note =
      "The best is outlined, and what is over a limit is faded. Point at a cell for its figures.";
  for (const Model* listed : models()) {
    const Model& model = *listed;
    if (std::ranges::count(results.grid, &model, &Scenario::model) == 0) continue;
    const auto [rows, columns] = sides_of(results.grid, model);
    if (rows.name() == "heap" && columns.spec == nullptr) continue;  // the chart above has it all
    page.add(fmt::format("GC share on {}", model.name),
             heat_map(answer, model, [](const Result& it) { return *it.time.gc_share; }), note);
    page.add(
        "CPU time against the current settings",
        heat_map(answer, model, [&](const Result& it) { return *it.time.total_seconds / current; }),
        "");
  }
  page.add_text("The answer", report(answer));
  return page.html();
}

}  // namespace gcsim

#include <fmt/format.h>

#include <set>

#include "analysis/report/pictures/page.hpp"
#include "analysis/report/pictures/pages.hpp"
#include "analysis/report/report.hpp"
#include "analysis/report/verdict.hpp"
#include "analysis/results/format.hpp"
#include "runtimes/list.hpp"

namespace gcsim {
namespace {

using Style = Series::Style;
using Spacing = Chart::Axis::Spacing;

// One side of a heat map. Without a setting, it has a single row or column.
struct Side {
  const SettingSpec* spec = nullptr;
  std::vector<std::uint64_t> values{0};

  // A point that leaves the setting as it is has the value in force.
  [[nodiscard]] static std::uint64_t value_at(const SettingSpec& of, const SweepResults& results,
                                              std::size_t point) {
    const Settings all = overlaid(results.wholes[point].settings, results.grid[point].pinned);
    return all.contains(of.name) ? all.find(of.name)->second : of.fallback;
  }
  [[nodiscard]] std::size_t place(const SweepResults& results, std::size_t point) const {
    if (spec == nullptr) return 0;
    return std::ranges::lower_bound(values, value_at(*spec, results, point)) - values.begin();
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
std::array<Side, 2> sides_of(const SweepResults& results, const Model& model) {
  std::array<Side, 2> sides;
  std::size_t found = 0;
  for (const SettingSpec& spec : model.settings) {
    std::set<std::uint64_t> values;
    if (!results.varied.contains(std::string(spec.name))) continue;
    for (std::size_t i = 0; i < results.grid.size(); ++i) {
      if (results.grid[i].model == &model) values.insert(Side::value_at(spec, results, i));
    }
    if (values.size() > 1 && found < sides.size())
      sides[found++] = {&spec, {values.begin(), values.end()}};
  }
  return sides;
}

std::string detail(const Result& it) {
  return fmt::format("{} {}: {}{}, {} ({})", it.model, describe_settings(it),
                     format_seconds(*it.time.total_seconds),
                     it.time.gc_share ? ", GC " + format_share(*it.time.gc_share) : "",
                     format_bytes(it.command_bytes()),
                     it.kind == Result::Kind::measured ? "measured" : it.engine_name());
}

// Where more settings vary, a cell shows the fastest of its points. Values are shares.
template <class Value>
HeatMap heat_map(const Answer& answer, const Model& model, Value value) {
  const SweepResults& results = answer.results;
  const auto [rows, columns] = sides_of(results, model);
  HeatMap map{
      fmt::format("{} \\ {}", rows.name(), columns.name()), rows.labels(), columns.labels(), {}};
  map.cells.resize(map.rows.size() * map.columns.size());
  std::vector<double> seconds(map.cells.size(), HUGE_VAL);
  for (std::size_t i = 0; i < results.grid.size(); ++i) {
    const Result& point = results.wholes[i];
    if (results.grid[i].model != &model || point.out_of_memory) continue;
    const std::size_t at = rows.place(results, i) * map.columns.size() + columns.place(results, i);
    const double rank = i == results.best ? 0 : *point.time.total_seconds;
    if (rank >= seconds[at]) continue;
    seconds[at] = rank;
    map.cells[at] = {value(point), fmt::format("{:.0f}%", 100 * value(point)), detail(point),
                     i == results.best, !results.goal.allows(point)};
  }
  return map;
}

// Settings that are far slower or larger than those in question would squeeze the rest.
Chart frontier_chart(const Answer& answer) {
  const SweepResults& results = answer.results;
  const auto dot = [](const Result& it) {
    return Series::Point{mebibytes(it.command_bytes()), *it.time.total_seconds, detail(it)};
  };
  Series current{"current", Style::marks, Ink::orange};
  if (results.current_is_known) current.points = {dot(results.current.whole())};
  Series best{results.best ? "advised" : "nearest", Style::marks, Ink::green};
  if (const auto i = results.best ? results.best : results.nearest)
    best.points.push_back(dot(results.wholes[*i]));
  if (answer.advice && answer.advice->keep_current) best.points.clear();
  Series measured{"measured", Style::rings, Ink::purple};
  if (!answer.measured.empty()) measured.points = current.points;
  for (const Result& it : results.wholes) {
    if (measurement_of(answer, it) != nullptr) measured.points.push_back(dot(it));
  }

  double right = mebibytes(results.goal.memory_bytes.value_or(0));
  double top = 0;
  for (const Series* series : std::initializer_list<const Series*>{&current, &best, &measured}) {
    for (const Series::Point& it : series->points) {
      right = std::max(right, it.x);
      top = std::max(top, it.y);
    }
  }
  double bottom = top;
  const auto add = [&](Series& series, const Result& it) {
    const Series::Point point = dot(it);
    if (it.out_of_memory || point.x > 2 * right || point.y > 1.4 * top) return;
    series.points.push_back(point);
    bottom = std::min(bottom, point.y);
  };
  Series frontier{"frontier", Style::dotted_line, Ink::blue};
  for (const std::size_t i : answer.frontier) add(frontier, results.wholes[i]);
  Series others{"other settings", Style::dots, Ink::grey};
  Series over{"over another limit", Style::dots, Ink::red};
  Goal without_memory = results.goal;
  without_memory.memory_bytes.reset();
  for (const Result& it : results.wholes) add(without_memory.allows(it) ? others : over, it);
  Series limit{"memory limit", Style::dashes, Ink::red};
  if (const Figure bytes = results.goal.memory_bytes)
    limit.points = {{mebibytes(*bytes), bottom}, {mebibytes(*bytes), 1.4 * top}};

  Chart chart{{"peak resident MiB", Spacing::fitted},
              {"CPU seconds", Spacing::fitted},
              {best, current, measured, limit, frontier, others, over}};
  std::erase_if(chart.series, [](const Series& it) { return it.points.empty(); });
  return chart;
}

// A line for each collector that has a heap of fixed size, through its fastest point at each size.
// Times soar near the minimum heap, so the chart stops at twice the fastest.
Chart heap_chart(const SweepResults& results) {
  Chart chart{
      {"heap MiB", Spacing::from_zero}, {"% slower than the fastest", Spacing::from_zero}, {}};
  double least = HUGE_VAL;
  for (const Result& point : results.wholes) {
    if (!point.out_of_memory) least = std::min(least, std::max(*point.time.total_seconds, 1e-12));
  }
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
    for (const auto& [size, point] : fastest) {
      const double slower = 100 * (*point->time.total_seconds / least - 1);
      if (slower > 100) chart.y.most = 100;
      line.points.push_back({mebibytes(static_cast<double>(size)), slower, detail(*point)});
    }
    chart.series.push_back(std::move(line));
  }
  return chart;
}

Chart drivers_chart(const Advice& advice) {
  Series before{"current", Style::bars, Ink::orange};
  Series after{"advised", Style::bars, Ink::green};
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
  const Verdict verdict = verdict_of(answer);
  Page page(verdict.heading, results.current.parts, answer.warnings,
            {verdict.lines, verdict.notes, verdict.figures});
  page.add("Time against memory", frontier_chart(answer), "Point at a dot for its settings.");
  if (const Chart chart = heap_chart(results); !chart.series.empty())
    page.add("Time against heap size", chart, "Lower and further left is better.");
  if (answer.advice && !answer.advice->drivers.empty())
    page.add("What drives the cost", drivers_chart(*answer.advice));
  const double current = std::max(*results.current.whole().time.total_seconds, 1e-12);
  const std::string note =
      "The best is outlined, and what is over a limit is faded. Point at a cell for its figures.";
  for (const Model* listed : models()) {
    const Model& model = *listed;
    if (results.varied.empty() || std::ranges::count(results.grid, &model, &Scenario::model) == 0)
      continue;
    const auto [rows, columns] = sides_of(results, model);
    if (rows.name() == "heap" && columns.spec == nullptr) continue;  // the chart above has it all
    page.add(fmt::format("GC share on {}", model.name),
             heat_map(answer, model, [](const Result& it) { return *it.time.gc_share; }), note);
    page.add(
        "CPU time against the current settings",
        heat_map(answer, model, [&](const Result& it) { return *it.time.total_seconds / current; }),
        "");
  }
  return page.html();
}

}  // namespace gcsim

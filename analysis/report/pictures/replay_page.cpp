#include <fmt/core.h>

#include "analysis/report/pictures/page.hpp"
#include "analysis/report/pictures/pages.hpp"
#include "analysis/report/report.hpp"
#include "analysis/results/format.hpp"

namespace gcsim {
namespace {

using Style = Series::Style;
using Spacing = Chart::Axis::Spacing;

Chart heap_chart(const TimelineSketch& timeline) {
  Series used{"in use, live or not", Style::line, Ink::blue};
  Series size{"size", Style::line, Ink::orange};
  for (const TimedCollection& it : timeline.points()) {
    used.points.push_back({it.start, mebibytes(to_bytes(it.heap.used).real())});
    size.points.push_back({it.start, mebibytes(to_bytes(it.heap.size).real())});
  }
  return {{"CPU seconds"}, {"MiB"}, {used, size}};
}

Chart activity_chart(const Result& result) {
  Series bars{"ms", Style::bars, Ink::blue};
  for (const auto& [name, seconds] : std::span(result.activity_seconds).subspan(1)) {
    if (seconds > 0) bars.points.push_back({1e3 * seconds, 0, name});
  }
  std::ranges::stable_sort(bars.points, std::greater(), &Series::Point::x);
  return {{"milliseconds"}, {}, {bars}};
}

Chart pause_chart(const TimelineSketch& timeline) {
  Chart chart{{"CPU seconds"}, {"milliseconds", Spacing::logarithmic}, {}};
  for (std::size_t kind = 0; kind < collection_kinds; ++kind) {
    chart.series.push_back(
        {std::string(collection_names[kind]), Style::dots, static_cast<Ink>(kind)});
  }
  for (const TimedCollection& it : timeline.points()) {
    if (it.seconds > 0)
      chart.series[ordinal(it.kind)].points.push_back({it.start, 1e3 * it.seconds});
  }
  return chart;
}

Chart utilisation_chart(const Result& result) {
  const auto& it = result.pauses;
  Series line{"utilisation", Style::dotted_line, Ink::blue};
  double window = 1;
  for (const Figure share : {it.mmu_1ms, it.mmu_10ms, it.mmu_100ms, it.mmu_1s}) {
    if (share) line.points.push_back({window, 100 * *share});
    window *= 10;
  }
  if (result.time.total_seconds > 0.0)
    line.points.push_back(
        {1e3 * *result.time.total_seconds, 100 * (1 - *result.time.gc_share), "the whole run"});
  return {{"window, in milliseconds", Spacing::logarithmic}, {"% left to the program"}, {line}};
}

Chart survival_chart(const Census& census) {
  Series line{"still reachable", Style::dotted_line, Ink::blue};
  for (const auto& [age, share] : census.survival)
    line.points.push_back({mebibytes(age.real()), 100 * share, format_bytes(age.real())});
  return {{"age, in MiB allocated since", Spacing::logarithmic}, {"% of young bytes"}, {line}};
}

}  // namespace

std::string replay_page(const Result& result, const TimelineSketch& timeline,
                        const Census& census) {
  Page page(fmt::format("{} at {}", result.model, describe_settings(result)), {&result, 1},
            result.warnings);
  page.add("The major heap over time", heap_chart(timeline));
  page.add(
      "Cost by activity", activity_chart(result),
      fmt::format("The mutator takes {} in all.", format_seconds(*result.time.mutator_seconds)));
  page.add("Pauses", pause_chart(timeline),
           "Where there are too many to draw, each dot is the longest of its neighbours.");
  page.add("Minimum mutator utilisation", utilisation_chart(result),
           "The worst window of each length.");
  page.add("Survival by age", survival_chart(census));
  page.add_text("Figures", report(result));
  return page.html();
}

}  // namespace gcsim

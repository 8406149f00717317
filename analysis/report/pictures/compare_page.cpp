#include "analysis/report/compare_report.hpp"
#include "analysis/report/pictures/page.hpp"
#include "analysis/report/pictures/pages.hpp"
#include "analysis/report/report.hpp"
#include "analysis/results/format.hpp"

namespace gcsim {
namespace {

struct Plotted {
  const char* heading;
  std::string_view key;
  std::string unit;
  double per_unit;
};

void add_chart(Page& page, const Comparison& comparison, const Plotted& plotted) {
  Series dots{"settings", Series::Style::marks, Ink::blue};
  double largest = 0;
  for (const ComparedPoint& point : comparison.points) {
    for (const Difference& it : point.judged()) {
      if (it.spec->key != plotted.key) continue;
      dots.points.push_back({it.measured / plotted.per_unit, it.predicted / plotted.per_unit,
                             describe_settings(point.predicted)});
      largest = std::max({largest, dots.points.back().x, dots.points.back().y});
    }
  }
  if (dots.points.empty()) return;
  const Series exact{
      "predicted = measured", Series::Style::line, Ink::grey, {{0, 0}, {largest, largest}}};
  page.add(plotted.heading,
           Chart{{"measured " + plotted.unit}, {"predicted " + plotted.unit}, {dots, exact}});
}

}  // namespace

std::string compare_page(const Comparison& comparison) {
  Page page("Predicted against measured", {&comparison.points.front().predicted, 1},
            comparison.warnings);
  for (const Plotted& plotted : {Plotted{"GC share", "gc_share", "%", 0.01},
                                 {"CPU time", "total_seconds", "seconds", 1},
                                 {"Peak resident memory", "peak_resident_bytes", "MiB", 1 << 20},
                                 {"Major collections", "major_collections", "cycles", 1}}) {
    add_chart(page, comparison, plotted);
  }
  page.add_text("Figures", report(comparison));
  return page.html();
}

}  // namespace gcsim

#include "analysis/report/compare_report.hpp"

#include "analysis/report/report.hpp"
#include "analysis/results/format.hpp"
#include "analysis/results/result_json.hpp"

namespace gcsim {
namespace {

// The figures that the text shows. JSON has them all.
constexpr std::array<std::pair<std::string_view, std::string_view>, 16> labels{{
    {"minor_collections", "Minor collections"},
    {"major_collections", "Major collections"},
    {"compactions", "Compactions"},
    {"promoted_bytes", "Promoted"},
    {"peak_heap_bytes", "Peak heap"},
    {"peak_resident_bytes", "Peak resident"},
    {"minor_seconds", "Minor GC"},
    {"major_seconds", "Major GC"},
    {"mutator_seconds", "Mutator"},
    {"total_seconds", "CPU time"},
    {"gc_share", "GC share"},
    {"paused_share", "Wall clock in pauses"},
    {"max_seconds", "Longest pause"},
    {"instructions", "GC instructions"},
    {"cycles", "GC work, in CPU cycles"},
    {"gc_llc_misses", "GC last-level misses"},
}};

std::string format_error(Figure error, Measure measure, std::string_view sign) {
  if (!error) return "-";
  return fmt::format("{}{:.1f}{}", *error < 0 ? "-" : sign, 100 * std::abs(*error),
                     measure == Measure::share ? " points" : "%");
}

template <class Rows, class Add>
void for_labelled(const Rows& rows, Add add) {
  for (const auto& label : labels) {
    const auto row =
        std::ranges::find(rows, label.first, [](const auto& it) { return it.spec->key; });
    if (row != rows.end()) add("  " + std::string(label.second), *row);
  }
}

std::string phase_table(const ComparedPoint& point) {
  Table table("lrrrrrrr");
  table.add({"Phase, predicted / measured", "mutator", "GC", "allocated", "peak heap", "minor",
             "major", "compactions"});
  for (const auto& [name, phase] : point.phases()) {
    std::vector<std::string> row{"  " + printable(name)};
    for (const char* key : {"mutator_seconds", "gc_seconds", "allocated_bytes", "peak_heap_bytes",
                            "minor_collections", "major_collections", "compactions"}) {
      const FigureSpec& spec = figure_spec(key);
      row.push_back(format_figure(spec.of(phase.predicted), spec.measure) + " / " +
                    format_figure(spec.of(phase.measured), spec.measure));
    }
    table.add(std::move(row));
  }
  return table.text();
}

Json errors_json(const ComparedPoint& point) {
  Json errors = Json::object();
  for (const Difference& it : point.judged()) {
    Json& entry = errors[std::string(it.spec->key)] = {{"predicted", it.predicted},
                                                       {"measured", it.measured}};
    if (it.error()) entry["error"] = *it.error();
    if (it.noise) entry["noise"] = *it.noise;
  }
  return errors;
}

void add_point(Table& table, const ComparedPoint& point) {
  table.add({describe_settings(point.predicted) + (point.is_baseline ? " (the baseline)" : ""),
             "predicted", "measured", "error", "noise"});
  for_labelled(point.judged(), [&](const std::string& label, const Difference& it) {
    const Measure measure = it.spec->measure;
    const double unit = measure == Measure::share || it.measured == 0 ? 1 : it.measured;
    table.add({label, format_figure(it.predicted, measure), format_figure(it.measured, measure),
               format_error(it.error(), measure, "+"),
               format_error(it.noise ? *it.noise / unit : Figure(), measure, "±")});
  });
}

}  // namespace

std::string report(const Comparison& comparison) {
  std::string text;
  for (const ComparedPoint& point : comparison.points) {
    Table table("lrrrr");
    add_point(table, point);
    text += (text.empty() ? "" : "\n") + table.text();
    if (!point.phases().empty()) text += '\n' + phase_table(point);
  }
  if (comparison.points.size() < 3) return text;

  Table errors("lrr");
  errors.add({fmt::format("Error over {} settings", comparison.points.size()), "median",
              "90th percentile"});
  for_labelled(comparison.summary(), [&](const std::string& label, const ErrorSummary& it) {
    errors.add({label, format_error(it.median, it.spec->measure, ""),
                format_error(it.p90, it.spec->measure, "")});
  });
  return text + '\n' + errors.text();
}

Json to_json(const Comparison& comparison) {
  Json out{{"schema", result_schema},
           {"kind", "comparison"},
           {"points", Json::array()},
           {"summary", Json::object()}};
  for (const ComparedPoint& point : comparison.points) {
    Json phases = Json::array();
    for (const auto& [name, phase] : point.phases())
      phases.push_back({{"name", name}, {"errors", errors_json(phase)}});
    out["points"].push_back({{"predicted", to_json(point.predicted)},
                             {"measured", to_json(point.measured)},
                             {"baseline", point.is_baseline},
                             {"errors", errors_json(point)},
                             {"phases", phases}});
  }
  for (const ErrorSummary& it : comparison.summary()) {
    out["summary"][std::string(it.spec->key)] = {{"median", it.median}, {"p90", it.p90}};
  }
  put_warnings(out, comparison.warnings);
  return out;
}

}  // namespace gcsim

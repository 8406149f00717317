#include "analysis/compare/compare.hpp"

#include <boost/algorithm/string.hpp>
#include <charconv>
#include <mutex>
#include <set>

#include "analysis/inference/measured_scenario.hpp"
#include "analysis/results/format.hpp"
#include "analysis/results/scope.hpp"
#include "analysis/results/statistics.hpp"
#include "sim/parallel.hpp"
#include "traces/error.hpp"

namespace gcsim {
namespace {

double parse_percent(std::string text) {
  boost::trim_if(text, [](char c) { return c == ' ' || c == '%'; });
  double percent = -1;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, percent).ptr != end || !(percent >= 0)) {
    throw UsageError("--tolerance: '{}' is not a percentage", text);
  }
  return percent / 100;
}

bool within(const Difference& difference, double tolerance) {
  constexpr double rounding = 1e-12;  // 110 / 100 - 1 comes out above 0.1
  const double gap = std::abs(difference.predicted - difference.measured);
  if (gap <= difference.noise.value_or(0)) return true;
  if (difference.spec->key.ends_with("collections") && gap <= 1) return true;
  return difference.error() && std::abs(*difference.error()) <= tolerance + rounding;
}

// A log has no CPU times, and the size of the whole heap where a prediction has the old
// generation's.
Result with_like_figures(Result measured) {
  if (!has_elapsed_times(measured)) return measured;
  const Figure paused_share = measured.time.paused_share;
  measured.time = {};
  measured.time.paused_share = paused_share;
  measured.counts.peak_heap_bytes.reset();
  return measured;
}

}  // namespace

Figure Difference::error() const {
  if (spec->measure == Measure::share || predicted == measured) return predicted - measured;
  return measured == 0 ? Figure() : predicted / measured - 1;
}

std::vector<Difference> differences(const Result& predicted, const Result& measured) {
  std::vector<Difference> all;
  for (const FigureSpec& spec : figure_specs()) {
    if (!spec.of(predicted) || !spec.of(measured)) continue;
    const auto spread = measured.spread.find(spec.path());
    all.push_back({&spec, *spec.of(predicted), *spec.of(measured),
                   spread == measured.spread.end() ? Figure() : spread->second});
  }
  return all;
}

std::vector<Difference> ComparedPoint::judged() const {
  std::vector<Difference> all = differences(predicted, measured);
  std::erase_if(all, [&](const Difference& it) {
    return is_baseline && it.spec->section != Section::counts;
  });
  return all;
}

std::vector<std::pair<std::string, ComparedPoint>> ComparedPoint::phases() const {
  std::vector<std::pair<std::string, ComparedPoint>> both;
  for (const auto& [name, own] : predicted.phases) {
    const auto real = std::ranges::find(measured.phases, name, &Result::Part::name);
    if (real != measured.phases.end()) both.push_back({name, {own, real->result, false}});
  }
  return both;
}

std::vector<ErrorSummary> Comparison::summary() const {
  std::map<const FigureSpec*, std::vector<double>> errors;  // in the order of the specs
  for (const ComparedPoint& point : points) {
    for (const Difference& difference : point.judged()) {
      if (difference.error()) errors[difference.spec].push_back(std::abs(*difference.error()));
    }
  }
  std::vector<ErrorSummary> rows;
  rows.reserve(errors.size());
  for (const auto& [spec, sizes] : errors)
    rows.push_back({spec, quantile(sizes, 0.5), quantile(sizes, 0.9)});
  return rows;
}

Comparison compare(const Predictor& predictor, std::span<const Result> measurements,
                   const Progress& progress) {
  Comparison comparison;
  comparison.points.resize(measurements.size());
  std::mutex mutex;
  double done = 0;
  for_each_index(measurements.size(), [&](std::size_t i) {
    const Scenario scenario = scenario_of(measurements[i], predictor.trace().header());
    const Result predicted = predictor.predict(scenario);
    const bool is_baseline =
        std::ranges::any_of(predictor.baseline(), [&](const MeasuredSetting& it) {
          return it.measured.settings == measurements[i].settings;
        });
    comparison.points[i] = {
        predicted, comparable(with_like_figures(measurements[i]), predictor.trace()), is_baseline};
    const std::scoped_lock lock(mutex);
    if (progress) progress(++done / static_cast<double>(measurements.size()));
  });
  for (const ComparedPoint& point : comparison.points) {
    add_new(comparison.warnings, mismatches("a measurement", point.measured, predictor.trace()));
    add_new(comparison.warnings, point.predicted.warnings);
    if (point.measured.is_open_ended()) add_new(comparison.warnings, {warning::scaled_to_trace()});
  }
  return comparison;
}

Tolerances parse_tolerances(const std::string& text) {
  Tolerances tolerances;
  std::vector<std::string> items;
  boost::split(items, text, [](char c) { return c == ','; });
  for (const std::string& item : items) {
    if (const std::size_t equals = item.find('='); equals != std::string::npos) {
      const FigureSpec& spec = figure_spec(boost::trim_copy(item.substr(0, equals)));
      tolerances[std::string(spec.key)] = {parse_percent(item.substr(equals + 1)), true};
      continue;
    }
    if (&item != &items.front())
      throw UsageError("--tolerance {}: a plain number comes first, with a decimal point", text);
    for (const char* key : {"minor_collections", "major_collections", "promoted_bytes",
                            "peak_heap_bytes", "gc_share"}) {
      tolerances[key] = {parse_percent(item), false};
    }
  }
  return tolerances;
}

std::vector<std::string> misses(const Comparison& comparison, const Tolerances& tolerances) {
  std::vector<std::string> lines;
  std::set<std::string_view> checked;
  for (const ComparedPoint& point : comparison.points) {
    for (const Difference& it : point.judged()) {
      const auto tolerance = tolerances.find(it.spec->key);
      if (tolerance == tolerances.end()) continue;
      checked.insert(it.spec->key);
      if (within(it, tolerance->second.error)) continue;
      lines.push_back(fmt::format("at {}, {} is predicted as {} and measured as {}",
                                  describe_settings(point.predicted), it.spec->key,
                                  format_figure(it.predicted, it.spec->measure),
                                  format_figure(it.measured, it.spec->measure)));
    }
  }
  for (const auto& [key, tolerance] : tolerances) {
    if (checked.contains(key) || (!tolerance.named && !checked.empty())) continue;
    throw Error(
        "--tolerance cannot check {}: no point has it both predicted and measured, apart "
        "from the baseline's",
        key);
  }
  return lines;
}

}  // namespace gcsim

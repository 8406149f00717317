#include "analysis/diff/recordings.hpp"

#include <algorithm>
#include <cmath>

namespace gcsim {
namespace {

// Of the logarithms of the GC times, about their mean.
double sum_of_squares(std::span<const Result> recordings) {
  const auto logarithm = [](const Result& it) { return std::log(*it.time.gc_seconds + 1e-9); };
  double mean = 0, squares = 0;
  for (const Result& it : recordings)
    mean += logarithm(it) / static_cast<double>(recordings.size());
  for (const Result& it : recordings) squares += std::pow(logarithm(it) - mean, 2);
  return squares;
}

// The 99th percentile of Student's t. From 4 degrees of freedom on, this is within 1% of it.
double students_t(double freedom) { return 2.326 + 3.73 / (freedom - 1.38); }

}  // namespace

// An older trace has only the warning.
bool depends_on_schedule(const TraceEnding& ending) {
  return ending.threads_interleave || !ending.domains.empty() ||
         warning::racing_threads.in(ending.warnings) != nullptr;
}

Result mean_of(std::span<const Result> recordings) {
  Result mean = recordings.front();
  for (const FigureSpec& spec : figure_specs()) {
    Figure& figure = spec.of(mean);
    if (!figure) continue;
    for (const Result& it : recordings.subspan(1)) *figure += spec.of(it).value_or(0);
    *figure /= static_cast<double>(recordings.size());
    if (spec.measure == Measure::count || spec.measure == Measure::bytes)
      figure = std::round(*figure);
  }
  return mean;
}

Figure chance_factor(std::span<const Result> before, std::span<const Result> after) {
  if (std::min(before.size(), after.size()) < least_recordings) return {};
  const auto first = static_cast<double>(before.size());
  const auto second = static_cast<double>(after.size());
  const double freedom = first + second - 2;
  const double variance = (sum_of_squares(before) + sum_of_squares(after)) / freedom;
  return std::exp(students_t(freedom) * std::sqrt(variance * (1 / first + 1 / second)));
}

}  // namespace gcsim

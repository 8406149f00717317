#include "analysis/inference/observation.hpp"

#include <cmath>

namespace gcsim {
namespace {

// Heaps that fit the caches behave alike.
constexpr double small_heap = 4 << 20;

// The spread is half the distance between the quartiles, which few runs draw together.
double deviation_of(const FigureSpec& spec, const Result& measured) {
  const auto spread = measured.spread.find(spec.path());
  if (spread == measured.spread.end() || !(spec.of(measured) > 0.0)) return 0;
  const auto runs = static_cast<double>(std::max<std::size_t>(measured.runs, 2));
  return spread->second / (0.675 * (1 - 1.15 / runs)) / *spec.of(measured);
}

}  // namespace

Place::Place(const Result& predicted)
    : model(predicted.model),
      settings(predicted.settings),
      is_simulated(predicted.kind == Result::Kind::predicted),
      nursery(std::log2(1 + predicted.counts.allocated_bytes.value_or(0) /
                                (predicted.counts.minor_collections.value_or(0) + 1))),
      heap(std::log2(predicted.counts.peak_heap_bytes.value_or(0) + small_heap)) {}

std::vector<double> noise_of(std::string_view key, std::span<const Observation> observations,
                             double usual) {
  const FigureSpec& spec = figure_spec(key);
  const auto runs = [](const Observation& it) {
    return static_cast<double>(std::max<std::size_t>(it.measured.runs, 1));
  };
  double weight = 2;
  double squares = weight * usual * usual;
  for (const Observation& it : observations) {
    weight += runs(it) - 1;
    squares += (runs(it) - 1) * std::pow(deviation_of(spec, it.measured), 2);
  }
  std::vector<double> errors;
  for (const Observation& it : observations) {
    const double of_median = runs(it) > 2 ? 1.2 : 1;  // over that of the mean
    errors.push_back(std::max(std::sqrt(squares / weight), deviation_of(spec, it.measured)) *
                     of_median / std::sqrt(runs(it)));
  }
  return errors;
}

}  // namespace gcsim

#include "analysis/inference/sightings.hpp"

#include <cmath>

namespace gcsim {
namespace {

// Another tool's log may not tell minor from major time, and a plain run tells no part.
TimeParts measured_parts(const Result& predicted, Result measured) {
  auto& time = measured.time;
  if (!time.gc_seconds) set_times(measured, {}, *time.total_seconds);
  if (!time.minor_seconds || !time.major_seconds) {
    time.minor_seconds = *time.gc_seconds * *predicted.time.minor_seconds /
                         std::max(*predicted.time.gc_seconds, 1e-9);
    time.major_seconds = *time.gc_seconds - *time.minor_seconds;
  }
  return time_parts(measured);
}

// With the padding, a part that the model all but lacks is corrected by a difference.
std::vector<Sighting::Figure> time_figures(const Result& predicted, const Result& measured) {
  const double padding = padding_of(predicted);
  const TimeParts model = time_parts(predicted);
  const TimeParts real = measured_parts(predicted, measured);
  std::vector<Sighting::Figure> figures;
  for (std::size_t i = 0; i < model.size() - (predicted.tree.cpu_seconds ? 0 : 1); ++i) {
    figures.push_back(
        {i, std::log((real[i] + padding) / (model[i] + padding)), real[i] / (real[i] + padding)});
  }
  return figures;
}

// A window may hold the full collection that the model puts just after it.
double pause_to_come(std::string_view key, const Result& predicted, const Result& measured) {
  if (!predicted.window || !(measured.counts.major_collections > 0.0)) return 0;
  return key == longest_key       ? predicted.window->coming_max_seconds
         : key == long_pauses_key ? predicted.window->coming_p99_seconds
         : key == delay_key       ? predicted.window->coming_delay_seconds
                                  : 0;
}

}  // namespace

TimeParts time_parts(const Result& result) {
  const double rest = result.tree.cpu_seconds.value_or(0) - result.time.total_seconds.value_or(0);
  return {*result.time.minor_seconds, *result.time.major_seconds, *result.time.mutator_seconds,
          std::max(rest, 0.0)};
}

Sighting sighting_of(std::string_view key, const Result& predicted, const Result& measured) {
  Sighting it{Place(predicted), {}, std::max(static_cast<double>(measured.runs), 1.0)};
  if (key == time_key) {
    it.figures = time_figures(predicted, measured);
    return it;
  }
  const FigureSpec& spec = figure_spec(key);
  if (key == delay_key && spec.of(predicted) && spec.of(measured)) {
    const double model = std::max(*spec.of(predicted), pause_to_come(key, predicted, measured));
    it.figures = {
        {0, std::log((*spec.of(measured) + unnoticed_delay) / (model + unnoticed_delay)), 0}};
    return it;
  }
  const double model =
      std::max(spec.of(predicted).value_or(0), pause_to_come(key, predicted, measured));
  double real = spec.of(measured).value_or(0);
  // A heap that was still growing gives only a lower bound.
  if (key == memory_key && measured.still_grows()) real = std::max(real, model);
  if (model > 0 && real > 0) it.figures = {{0, std::log(real / model), 0}};
  return it;
}

}  // namespace gcsim

// Fits prices to stored runs. prices.py calls it.
// Usage: fit_prices FROM TO DOUBT [kernel|program TRACE RUNS]...
#include <fmt/core.h>

#include <span>

#include "analysis/calibration/fit.hpp"
#include "analysis/inference/measured_scenario.hpp"
#include "analysis/results/result_json.hpp"
#include "runtimes/list.hpp"
#include "sim/parallel.hpp"
#include "sim/pricer.hpp"
#include "traces/json_file.hpp"
#include "traces/output_file.hpp"

namespace gcsim {
namespace {

Experiment replay_runs(std::span<const std::string, 3> words, const MemoryGeometry& geometry) {
  const Trace trace = open_trace(words[1]);
  Experiment experiment{words[1], &trace.model(), trace.summary()};
  if (words[0] == "program") experiment.weight = 1;
  for (const Result& measured : read_json_file(words[2], results_from_json))
    experiment.trials.push_back({scenario_of(measured, trace.header()).pinned, measured});
  for_each_index(experiment.trials.size(), [&](std::size_t i) {
    Trial& trial = experiment.trials[i];
    trial.replayed = replay(trace, {experiment.model, trial.settings},
                            {CacheModel{geometry, PredictionOptions{}.cache_sampling}});
  });
  return experiment;
}

void fit_prices(std::span<const std::string> words) {
  Profile profile = load_profile(words[0]);
  std::vector<Experiment> experiments;
  for (auto rest = words.subspan(3); rest.size() >= 3; rest = rest.subspan(3))
    experiments.push_back(replay_runs(rest.first<3>(), profile.geometry));
  for (const FitQuality& it : fit_profile(profile, experiments, std::stod(words[2]))) {
    fmt::print("{}: {:.1f}% in the median, {:.1f}% at the 90th percentile\n", it.what,
               100 * it.median_error, 100 * it.p90_error);
  }
  write_file(words[1], to_json_text(profile));
}

}  // namespace
}  // namespace gcsim

int main(int count, char** words) try {
  if (count < 4) return EXIT_FAILURE;
  gcsim::fit_prices(std::vector<std::string>(words + 1, words + count));
} catch (const std::exception& error) {
  std::fprintf(stderr, "fit_prices: %s\n", error.what());
  return EXIT_FAILURE;
}

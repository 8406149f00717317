#include "analysis/advice/verification.hpp"

#include <cmath>

#include "analysis/inference/observation.hpp"
#include "runtimes/list.hpp"
#include "traces/error.hpp"

namespace gcsim {

Verification::Verification(std::span<const Result> current_runs, std::span<const Result> best_runs,
                           const Goal& goal)
    : current(combine_runs(current_runs)),
      best(combine_runs(best_runs)),
      limits_held(
          std::ranges::all_of(best_runs, [&](const Result& it) { return goal.allows(it); })) {
  if (best.is_open_ended()) best = on_equal_work(best, current.counts.allocated_bytes.value_or(0));
}

Gain Verification::gain() const {
  const std::array<Observation, 2> both{{{{}, current}, {{}, best}}};
  const std::vector<double> noise = noise_of("cpu_seconds", both, usual_noise);
  const double before = current.command_seconds();
  const double after = best.command_seconds();
  return {before - after, nine_in_ten * std::hypot(noise[0] * before, noise[1] * after)};
}

void check_effect(const Scenario& scenario, const Result& run) {
  const Model& model = *scenario.model;
  if (run.model != model.name && model_of_measured(run.model) != &model)
    throw Error("the advice is for {}, and the command ran on {}", model.name, run.model);
  for (const auto& [name, wanted] : scenario.pinned) {
    const SettingSpec& spec = find_setting(model.settings, name);
    const std::uint64_t rounding = spec.unit == Unit::words   ? 512
                                   : spec.unit == Unit::bytes ? wanted / 8
                                                              : 0;
    const auto real = run.settings.find(name);
    if (real != run.settings.end() && real->second + rounding >= wanted &&
        real->second <= wanted + rounding)
      continue;
    throw Error(
        "{}={} did not take effect, because the command itself sets it. Take that out of its "
        "script or its environment",
        name, format_setting_value(spec, wanted));
  }
}

}  // namespace gcsim

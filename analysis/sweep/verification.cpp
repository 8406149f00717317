#include "analysis/sweep/verification.hpp"

#include <cmath>

#include "runtimes/list.hpp"
#include "sim/evidence/observation.hpp"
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
  const std::vector<double> noise = noise_of("total_seconds", both, usual_noise);
  const double before = *current.time.total_seconds;
  const double after = *best.time.total_seconds;
  return {before - after, nine_in_ten * std::hypot(noise[0] * before, noise[1] * after)};
}

MeasuredRun measure_with(record::Target target, const PasteLines& lines) {
  target.variable = lines.environment;
  target.flags = lines.runtime_flags;
  return measure_once(target, lines.in_source, {.every_process = true});
}

void check_effect(const Scenario& scenario, const Result& run) {
  const Model& model = *scenario.model;
  if (model_of_measured(run.model) != &model)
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

Verification verify(const record::Target& target, const Scenario& best, const PasteLines& lines,
                    const Goal& goal, std::size_t runs) {
  std::vector<Result> current_runs;
  std::vector<Result> best_runs;
  for (std::size_t done = 0; done < 2 * runs; ++done) {
    // Every other round goes backwards, which cancels a steady drift.
    const bool advised = (done + 1) / 2 % 2 == 1;
    MeasuredRun run = measure_with(target, advised ? lines : PasteLines{});
    if (!run.result) throw Error("{}", run.error);
    if (run.wait_status != 0) throw Error("the command failed");
    if (advised && !lines.empty()) check_effect(best, *run.result);
    (advised ? best_runs : current_runs).push_back(std::move(*run.result));
  }
  return {current_runs, best_runs, goal};
}

}  // namespace gcsim

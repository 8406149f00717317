#include "analysis/inference/measured_scenario.hpp"

#include <algorithm>

#include "runtimes/list.hpp"
#include "traces/error.hpp"

namespace gcsim {
namespace {

const Model& model_of(const Result& measured) {
  const Model* model = model_of_measured(measured.model);
  if (model == nullptr) throw Error("it is from {}, of which gcsim has no model", measured.model);
  return *model;
}

}  // namespace

Scenario scenario_of(const Result& measured, const TraceHeader& trace) {
  try {
    Scenario scenario{measured.model.empty() ? &default_model(trace) : &model_of(measured)};
    for (const auto& [name, value] : measured.settings) {
      const SettingSpec& spec = find_setting(scenario.model->settings, name);
      if (std::ranges::count(measured.set_by_program, name) > 0) continue;
      scenario.pinned[std::string(spec.name)] = std::clamp(value, spec.min, spec.max);
    }
    const std::size_t parts = measured.phases.size();
    if (parts > 0 && parts <= max_slices && measured.phases.front().name == slice_name(0, parts))
      scenario.slices = parts;
    return scenario;
  } catch (const UsageError& error) {
    throw Error("{}", error.what());  // the file's fault, not the command line's
  }
}

Baseline as_baseline(const std::vector<Result>& measurements, const TraceFile& trace) {
  Baseline baseline;
  for (const Result& measured : measurements)
    baseline.push_back({comparable(measured, trace), scenario_of(measured, trace.header())});
  const auto departures = [&](const MeasuredSetting& it) {
    return std::ranges::count_if(it.scenario.pinned, [&](const auto& pin) {
      return std::ranges::count(trace.header().settings, pin) == 0;
    });
  };
  std::ranges::stable_sort(baseline, {}, departures);
  return baseline;
}

bool has_elapsed_times(const Result& measured) {
  return measured.pauses.count && measured.time.gc_seconds && !measured.time.mutator_seconds;
}

}  // namespace gcsim

#include "sim/baseline.hpp"

#include <algorithm>
#include <cmath>

#include "traces/error.hpp"

namespace gcsim {
namespace {

// A program's allocation repeats to within a little, unless weak tables feed back on it.
constexpr double allocation_tolerance = 0.02;

const Model& model_of(const Result& measured) {
  const Model* model = model_of_measured(measured.model);
  if (model == nullptr) throw Error("it is from {}, of which gcsim has no model", measured.model);
  return *model;
}

std::string program_of(const std::vector<std::string>& command) {
  return command.empty() ? "" : std::filesystem::path(command.front()).filename().string();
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

std::vector<std::string> mismatches(std::string_view what, const Result& measured,
                                    const TraceFile& trace) {
  const std::string recorded = program_of(trace.header().command);
  const std::string run = program_of(measured.command);
  if (!recorded.empty() && !run.empty() && recorded != run) {
    return {fmt::format("{} seems to be of another program: {}, and the trace is of {}", what, run,
                        recorded)};
  }
  const double allocated = (trace.summary().young_bytes + trace.summary().direct_bytes).real();
  const double ratio = measured.counts.allocated_bytes.value_or(allocated) / allocated;
  if (std::abs(ratio - 1) > allocation_tolerance) {
    return {fmt::format(
        "{} seems to be of another input: it allocated {:.2f} times as much as the trace", what,
        ratio)};
  }
  return {};
}

}  // namespace gcsim

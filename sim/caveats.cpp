#include "sim/caveats.hpp"

#include <fmt/format.h>

#include "sim/runtime.hpp"

namespace gcsim {
namespace {

void check_settings(const Model& model, const Settings& settings, Warnings& out) {
  for (const auto& [name, min, max] : model.family.validated) {
    const std::uint64_t value = settings.find(name)->second;
    if (value >= min && value <= max) continue;
    const SettingSpec& spec = find_setting(model.settings, name);
    if (value == 0 && spec.fallback == 0) continue;  // left to the runtime
    out.push_back(warning::outside_validated_range(name, format_setting_value(spec, value),
                                                   format_setting_value(spec, min),
                                                   format_setting_value(spec, max)));
  }
  std::ranges::move(model.runtime().caveats(model, settings), std::back_inserter(out));
}

bool differs_from_recording(const Trace& trace, const Scenario& scenario) {
  const Settings& recorded = trace.header().settings;
  return scenario.model != &trace.model() ||
         std::ranges::any_of(scenario.pinned, [&](const auto& it) {
           return !recorded.contains(it.first) || recorded.at(it.first) != it.second;
         });
}

void check_steering(Steering steering, Warnings& out) {
  if (steering == Steering::watches) {
    out.push_back(warning::watches_its_heap());
  } else if (steering == Steering::acts) {
    out.push_back(warning::steers_its_collector());
  }
}

}  // namespace

Warnings caveats(const Trace& trace, const Scenario& scenario, const Outcome& outcome) {
  const TraceSummary& summary = trace.summary();
  const Statistics& statistics = outcome.statistics;
  Warnings out = summary.ending.warnings;
  if (!summary.ending.complete && out.empty()) out.push_back(warning::unfinished_trace());
  if (!trace.is_of_runtime(*scenario.model)) {
    out.push_back(warning::other_runtime(trace.header().runtime, scenario.model->name));
  }
  if (statistics.out_of_memory) out.push_back(warning::out_of_memory());
  if (statistics.still_grows) out.push_back(warning::heap_still_grows());
  if (summary.ending.window && statistics.untouched > statistics.peak_resident / 10) {
    out.push_back(warning::untouched_heap());
  }
  if (summary.ending.window && statistics.major_collections() == 0) {
    if (statistics.minor_collections() == 0) out.push_back(warning::no_collection());
    if (outcome.coming.progress > 0) {
      out.push_back(warning::full_collection_due());
    } else if (statistics.promoted > Words{}) {
      out.push_back(warning::no_major_collection());
    }
  }
  if (!summary.ending.domains.empty()) {
    out.push_back(warning::domains_wait());
  }
  const Model& model = *scenario.model;
  if (const auto names = model.runtime().unmodelled_settings(trace.header(), model); !names.empty())
    out.push_back(warning::unmodelled_flags(model.name, fmt::format("{}", fmt::join(names, ", "))));
  check_settings(model, outcome.settings, out);
  if (differs_from_recording(trace, scenario)) check_steering(summary.ending.steering, out);
  // Each lost reference stands for about one small object that the real run would have rebuilt.
  const std::uint64_t kept =
      statistics.minor_collections() > 0 ? statistics.promoted.count / 4 : summary.objects;
  if (statistics.lost_references > kept / 50) {
    out.push_back(warning::lost_references(statistics.lost_references));
  }
  if (statistics.bulk_overflows > statistics.minor_collections() / 10 + 1) {
    out.push_back(warning::remembered_set_overflows());
  }
  if (statistics.in_long_epochs > statistics.allocated / 10) {
    out.push_back(warning::epochs_too_long());
  }
  return out;
}

}  // namespace gcsim

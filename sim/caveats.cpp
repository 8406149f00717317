#include "sim/caveats.hpp"

#include <fmt/core.h>

#include "sim/runtime.hpp"

namespace gcsim {
namespace {

void check_settings(const Model& model, const Settings& settings, std::vector<std::string>& out) {
  for (const auto& [name, min, max] : model.family.validated) {
    const std::uint64_t value = settings.find(name)->second;
    if (value >= min && value <= max) continue;
    const SettingSpec& spec = find_setting(model.settings, name);
    if (value == 0 && spec.fallback == 0) continue;  // left to the runtime
    out.push_back(fmt::format("{}={} is outside the validated range, {} to {}", name,
                              format_setting_value(spec, value), format_setting_value(spec, min),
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

void check_steering(Steering steering, std::vector<std::string>& out) {
  if (steering == Steering::watches) {
    out.emplace_back(
        "the program keeps reading its heap's size. If it acts on that, it does something else at "
        "this setting: gcsim tune finds out by real runs");
  } else if (steering == Steering::acts) {
    out.emplace_back(
        "what the program does depends on its collector, so the trace holds only near the recorded "
        "settings: gcsim tune goes by real runs");
  }
}

}  // namespace

std::vector<std::string> caveats(const Trace& trace, const Scenario& scenario,
                                 const Outcome& outcome) {
  const TraceSummary& summary = trace.summary();
  const Statistics& statistics = outcome.statistics;
  std::vector<std::string> out = summary.ending.warnings;
  if (!summary.ending.complete && out.empty()) out.emplace_back("the trace is incomplete");
  if (!trace.is_of_runtime(*scenario.model)) {
    out.push_back(
        fmt::format("the trace is {} and the model is {}: the program is taken to allocate the "
                    "same, and as fast, on both",
                    trace.header().runtime, scenario.model->name));
  }
  if (statistics.out_of_memory)
    out.emplace_back("the program runs out of memory, and the figures stop there");
  if (statistics.still_grows) out.emplace_back(heap_still_grows);
  if (summary.ending.window && statistics.untouched > statistics.peak_resident / 10) {
    out.emplace_back(
        "the window leaves part of the heap untouched, so memory will grow. A limit on memory is "
        "held against the whole heap");
  }
  if (summary.ending.window && statistics.major_collections() == 0) {
    if (outcome.coming.progress > 0) {
      out.emplace_back(
          "a full collection is due after the window. GC time has the window's part of it, and a "
          "limit on pauses is held against all of it");
    } else if (statistics.promoted > Words{}) {
      out.emplace_back(
          "no major collection ends within the window, so their time and their pauses are rough: "
          "give a longer --for");
    }
  }
  if (!summary.ending.domains.empty()) {
    out.emplace_back(
        "how long domains wait for each other is in no trace, so times are rough: gcsim tune goes "
        "by "
        "real runs");
  }
  check_settings(*scenario.model, outcome.settings, out);
  if (differs_from_recording(trace, scenario)) check_steering(summary.ending.steering, out);
  // Each lost reference stands for about one small object that the real run would have rebuilt.
  const std::uint64_t kept =
      statistics.minor_collections() > 0 ? statistics.promoted.count / 4 : summary.objects;
  if (statistics.lost_references > kept / 50) {
    out.push_back(fmt::format(
        "{} references went to objects that the model had freed (weak pointers, finalisers, or "
        "missing roots). A real run would do something else there, so measure this setting",
        statistics.lost_references));
  }
  if (statistics.bulk_overflows > statistics.minor_collections() / 10 + 1) {
    out.emplace_back(
        "array primitives often overflow the remembered set, which the runtime may then enlarge: "
        "minor collections may be too many");
  }
  if (statistics.in_long_epochs > statistics.allocated / 10) {
    out.emplace_back(
        "this minor heap is too small for the trace's epochs, so the predicted promotion is too "
        "low");
  }
  return out;
}

}  // namespace gcsim

#include "runtimes/ocaml/advice.hpp"

#include <fmt/format.h>

namespace gcsim::ocaml {

// The recorded run's own departures from the defaults stay in the line, which replaces them.
PasteLines paste_lines(const Scenario& scenario, const Result& best) {
  Settings environment;
  std::vector<std::string> fields;
  for (const SettingSpec& spec : scenario.model->settings) {
    const auto value = best.settings.find(spec.name);
    if (value == best.settings.end()) continue;
    const bool pinned = scenario.pinned.contains(spec.name);
    if (std::ranges::count(best.set_by_program, spec.name) == 0) {
      if (pinned || value->second != spec.fallback) environment.insert(*value);
    } else if (pinned) {
      fields.push_back(fmt::format("Gc.{} = {}", spec.alias, value->second));
    }
  }
  PasteLines lines{
      .why_source =
          "The program calls Gc.set, which wins over the environment. Change that call to:"};
  if (!environment.empty())
    lines.environment = "OCAMLRUNPARAM=" + format_settings(scenario.model->settings, environment);
  if (!fields.empty())
    lines.source = fmt::format("Gc.set {{ (Gc.get ()) with {} }}", fmt::join(fields, "; "));
  return lines;
}

std::string off_heap_hint(const Result& current) {
  const double share = current.minor_causes.at(ordinal(MinorCause::off_heap)).second /
                       std::max(*current.counts.minor_collections, 1.0);
  if (share < 0.2) return "";
  return fmt::format(
      "Off-heap blocks force {:.1f}% of the minor collections: try --vary over M, m and n.",
      100 * share);
}

}  // namespace gcsim::ocaml

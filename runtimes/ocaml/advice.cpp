#include "runtimes/ocaml/advice.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>

namespace gcsim::ocaml {

namespace {

// The variable is replaced as a whole. A program that tunes itself only while it is unset stops
// doing so, and then its own values have to be in the line too.
std::string environment_line(SettingSpecs specs, const Settings& changes, const Usage& usage) {
  Settings values = usage.at_start;
  for (const auto& [name, value] : usage.set_by_program) {
    if (!usage.held.contains(name)) values[name] = value;
  }
  std::erase_if(
      values, [&](const auto& it) { return it.second == find_setting(specs, it.first).fallback; });
  std::string line = "OCAMLRUNPARAM=" + format_settings(specs, overlaid(values, changes));
  std::vector<std::string> options;
  boost::split(options, usage.options, [](char c) { return c == ','; });
  for (const std::string& option : options) {
    if (!option.empty() && setting_named(specs, option.substr(0, 1)) == nullptr)
      line += ',' + option;
  }
  return line;
}

std::string source_line(SettingSpecs specs, const Settings& changes, const Usage& usage) {
  const Settings values = overlaid(usage.set_by_program, changes);
  std::vector<std::string> fields;
  for (const SettingSpec& spec : specs) {
    if (const auto value = values.find(spec.name); value != values.end())
      fields.push_back(fmt::format("Gc.{} = {}", spec.alias, value->second));
  }
  return fmt::format("Gc.set {{ (Gc.get ()) with {} }}", fmt::join(fields, "; "));
}

double off_heap_share(const Result& current) {
  return current.minor_causes.at(ordinal(MinorCause::off_heap)).second /
         std::max(*current.counts.minor_collections, 1.0);
}

}  // namespace

PasteLines paste_lines(const Scenario& scenario, const Usage& usage) {
  const SettingSpecs specs = scenario.model->settings;
  PasteLines lines;
  Settings in_environment;
  for (const auto& change :
       usage.same_model ? changes_from(usage.current(), scenario.pinned) : scenario.pinned) {
    (usage.held.contains(change.first) ? lines.in_source : in_environment).insert(change);
  }
  if (!in_environment.empty()) lines.environment = environment_line(specs, in_environment, usage);
  if (!lines.in_source.empty()) {
    lines.source = source_line(specs, lines.in_source, usage);
    lines.note = "The program calls Gc.set, which wins over the environment. Replace that call.";
  } else if (!lines.empty() && usage.held.empty() && !usage.set_by_program.empty()) {
    lines.note =
        "The program tunes itself only while OCAMLRUNPARAM is unset, so the line has its own "
        "values too.";
  }
  constexpr std::uint64_t never_compacts = 1'000'000;
  if (const auto it = scenario.pinned.find("O");
      it != scenario.pinned.end() && it->second >= never_compacts && !lines.empty())
    lines.note +=
        fmt::format("{}O={} turns compaction off, so the heap does not shrink after a peak.",
                    lines.note.empty() ? "" : " ", it->second);
  return lines;
}

std::vector<std::string> settings_to_search(const Result& current) {
  // Plain runs cannot tell near settings apart, nor what the others do.
  if (current.minor_causes.empty())
    return {"s=32k,256k,1M,4M,16M,64M", "o=20,40,80,200,300,500,1000"};
  std::vector<std::string> axes{
      "s=32k..1M,1536k,2M,3M,4M,6M,8M,12M,16M,24M,32M..128M",
      "o=20,30,40,50,60,70,80,100,120,140,160,180,200,250,300,400,500,750,1000"};
  if (current.settings.contains("a"))
    axes.insert(axes.end(), {"a=2", "i=2,5,10,15,30", "O=100,500,1000000", "w=1,5,20"});
  if (off_heap_share(current) > 0.02 ||
      *current.memory.peak_off_heap_bytes > 0.05 * *current.memory.peak_resident_bytes) {
    axes.insert(axes.end(), {"M=10,20,44,100,200,500,1000", "m=25,50,100,200,500,1000,5000",
                             "n=8k,64k,512k,4M,32M"});
  }
  return axes;
}

std::string off_heap_hint(const Result& current) {
  const double share = off_heap_share(current);
  if (share < 0.2) return "";
  return fmt::format(
      "Off-heap blocks force {:.1f}% of the minor collections: try --vary over M, m and n.",
      100 * share);
}

}  // namespace gcsim::ocaml

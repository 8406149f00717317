#include "analysis/results/scope.hpp"

#include <fmt/format.h>

#include "analysis/results/format.hpp"
#include "runtimes/list.hpp"

namespace gcsim {
namespace {

std::string busiest(const OtherProcesses& others, std::span<const std::string> own) {
  constexpr std::size_t most_named = 4;
  Tally rows(others.cpu_seconds.begin(), others.cpu_seconds.end());
  std::ranges::stable_sort(rows, std::greater(), &Tally::value_type::second);
  std::vector<std::string> parts;
  for (const auto& [name, seconds] : std::span(rows).first(std::min(rows.size(), most_named)))
    parts.push_back(fmt::format("{}{} ({})", std::ranges::count(own, name) > 0 ? "another " : "",
                                printable(name), format_seconds(seconds)));
  if (rows.size() > most_named) parts.push_back(fmt::format("{} more", rows.size() - most_named));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string listed(std::vector<std::string> names, const Tally& counts) {
  constexpr std::size_t most_named = 4;
  for (std::string& name : names) {
    const auto row = std::ranges::find(counts, name, &Tally::value_type::first);
    if (row != counts.end() && row->second > 1) name += fmt::format(" ({} processes)", row->second);
  }
  if (const std::size_t all = names.size(); all > most_named) {
    names.resize(most_named - 1);
    names.push_back(fmt::format("{} other programs", all - names.size()));
  }
  if (names.size() == 1) return names.front();
  return fmt::format("{} and {}", fmt::join(names.begin(), names.end() - 1, ", "), names.back());
}

}  // namespace

std::string describe_settings(const Result& result) {
  const Model* model = &nearest_model(result.model);
  if (result.model != model->name && !result.model.starts_with(model->family.name)) return "";
  const std::size_t headline = std::min<std::size_t>(model->settings.size(), 2);
  Settings shown = result.settings;
  for (const SettingSpec& spec : model->settings) {
    const auto found = shown.find(spec.name);
    if (found == shown.end()) continue;
    const bool leads = &spec < model->settings.data() + headline && found->second != 0;
    if (spec.is_circumstance || (found->second == spec.fallback && !leads)) shown.erase(found);
  }
  // A JVM's own sizes, and multiples of a least heap, are no round numbers.
  constexpr std::uint64_t mebibyte = 1 << 20;
  std::vector<std::string> items;
  for (const SettingSpec& spec : model->settings) {
    if (!shown.contains(spec.name)) continue;
    const std::uint64_t value = shown.find(spec.name)->second;
    const bool is_ragged = spec.unit == Unit::bytes && value > mebibyte && value % mebibyte != 0;
    items.push_back(
        is_ragged ? fmt::format("{}={:.1f}M", spec.name, mebibytes(static_cast<double>(value)))
                  : fmt::format("{}={}", spec.name, format_setting_value(spec, value)));
  }
  return fmt::format("{}", fmt::join(items, ","));
}

std::vector<std::string> processes_of(std::span<const Result> parts) {
  std::vector<std::string> names;
  for (const Result& it : parts) {
    for (const auto& row : it.watched) add_new(names, {row.first});
    if (it.command.empty()) continue;
    const std::string name = it.command.front().substr(it.command.front().rfind('/') + 1);
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

std::string describe_scope(const Result& result, std::vector<std::string> processes) {
  if (processes.empty()) processes = processes_of({&result, 1});
  if (processes.empty()) return "";
  const std::string names = printable(listed(processes, result.watched));
  if (!result.cpu_share()) return fmt::format("This is about {}.", names);
  std::string share = fmt::format(
      "This is about {}, with {:.0f}% of the {}.", names, 100 * *result.cpu_share(),
      result.others->only_its_own ? "CPU time of itself and its children" : "command's CPU time");
  if (*result.cpu_share() > 0.995) return share;
  return fmt::format("{} The rest went to {}.", share, busiest(*result.others, processes));
}

std::string scope_line(const Result& result) {
  const std::string text = describe_scope(result);
  return text.empty() ? "" : text + '\n';
}

}  // namespace gcsim

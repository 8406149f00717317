#include "analysis/report/csv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iomanip>
#include <set>
#include <sstream>

#include "analysis/results/format.hpp"

namespace gcsim {
namespace {

// A spreadsheet would run a cell that starts like a formula.
std::string text_cell(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  std::ostringstream cell;
  cell << std::quoted(text, '"', '"');
  return cell.str();
}

}  // namespace

std::string to_csv(std::span<const Result> results) {
  std::set<std::string> settings;
  for (const Result& result : results) {
    for (const auto& setting : result.settings) settings.insert(setting.first);
  }
  std::vector<FigureSpec> figures = figure_specs();
  std::erase_if(figures, [&](const FigureSpec& spec) {
    return std::ranges::none_of(results, [&](const Result& it) { return spec.of(it).has_value(); });
  });

  std::string csv = "kind,engine,model,command";
  for (const std::string& name : settings) csv += ',' + text_cell("settings." + name);
  for (const FigureSpec& spec : figures) csv += ',' + spec.path();
  const bool some_fail = std::ranges::any_of(results, &Result::out_of_memory);
  if (some_fail) csv += ",out_of_memory";
  for (const Result& it : results) {
    csv += fmt::format(
        "\n{},{},{},{}", it.kind == Result::Kind::predicted ? "predicted" : "measured",
        text_cell(it.engine_name()), text_cell(it.model), text_cell(format_command(it.command)));
    for (const std::string& name : settings)
      csv += it.settings.contains(name) ? fmt::format(",{}", it.settings.at(name)) : ",";
    for (const FigureSpec& spec : figures)
      csv += spec.of(it) ? fmt::format(",{}", *spec.of(it)) : ",";
    if (some_fail) csv += fmt::format(",{}", it.out_of_memory);
  }
  return csv + '\n';
}

}  // namespace gcsim

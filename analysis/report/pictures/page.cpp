#include "analysis/report/pictures/page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/property_tree/detail/xml_parser_utils.hpp>
#include <cmath>

#include "analysis/chart_library.hpp"
#include "analysis/page_head.hpp"
#include "analysis/results/format.hpp"

namespace gcsim {
namespace {

constexpr const char* draw_charts = R"(
Chart.defaults.plugins.tooltip.callbacks.title = (items) => items[0].raw.label;
for (const canvas of document.querySelectorAll("canvas")) {
  new Chart(canvas, JSON.parse(canvas.dataset.chart));
}
for (const button of document.querySelectorAll(".line button")) {
  button.onclick = () => {
    getSelection().selectAllChildren(button.previousElementSibling);
    if (document.execCommand("copy")) button.textContent = "Copied";
  };
}
)";

std::string escaped(const std::string& text) {
  return boost::property_tree::xml_parser::encode_char_entities(text);
}

// From pale yellow to dark red. The root spreads the low values, where the choice is made.
std::string cell_markup(const HeatMap::Cell& cell, double low, double high, bool room_for_text) {
  const double heat = high > low ? std::sqrt((cell.value - low) / (high - low)) : 0;
  return fmt::format(
      R"(<td class="{}" style="background:hsl({:.0f},85%,{:.0f}%);color:{}" title="{}">{}</td>)",
      cell.best         ? "best"
      : cell.over_limit ? "over"
                        : "",
      55 - 55 * heat, 92 - 57 * heat, heat > 0.7 ? "#fff" : "#000", escaped(cell.detail),
      room_for_text ? escaped(cell.text) : "");
}

std::string table_markup(const HeatMap& map) {
  constexpr std::size_t most_labels = 14;
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const auto& cell : map.cells) {
    if (!cell) continue;
    low = std::min(low, cell->value);
    high = std::max(high, cell->value);
  }
  const std::size_t width = map.columns.size();
  const std::size_t stride = (width + most_labels - 1) / most_labels;
  std::string markup = "<table><tr><th>" + escaped(map.corner);
  for (std::size_t column = 0; column < width; ++column)
    markup += "<th>" + (column % stride == 0 ? escaped(map.columns[column]) : "");
  for (std::size_t row = 0; row < map.rows.size(); ++row) {
    markup += "\n<tr><th>" + escaped(map.rows[row]);
    for (std::size_t column = 0; column < width; ++column) {
      const auto& cell = map.cells[row * width + column];
      markup += cell ? cell_markup(*cell, low, high, stride == 1) : "<td></td>";
    }
  }
  return markup + "</table>";
}

// A box can take the focus, which the style sheet answers by widening it.
std::string flame_markup(const Flame& flame, double whole) {  // NOLINT(misc-no-recursion)
  std::string markup = fmt::format(
      R"html(<div class="flame" style="width:{:.2f}%"><span tabindex="0" style="background:hsl({},90%,72%)" title="{}">{}</span>)html",
      std::floor(1e4 * flame.value / whole) / 100, 10 + std::hash<std::string>()(flame.label) % 40,
      escaped(flame.label + '\n' + flame.detail), escaped(flame.label));
  for (const Flame& part : flame.parts) markup += flame_markup(part, flame.value);
  return markup + "</div>";
}

std::string lead_markup(const Lead& lead) {
  std::string markup;
  for (const std::string& line : lead.lines)
    markup += "<div class=\"line\"><code>" + escaped(line) + "</code><button>Copy</button></div>\n";
  for (const std::string& note : lead.notes) markup += "<p>" + escaped(note) + "</p>\n";
  if (lead.table.empty()) return markup;
  markup += "<table class=\"figures\">";
  for (const auto& row : lead.table) {
    markup += "<tr>";
    for (const std::string& cell : row)
      markup += (&row == &lead.table.front() ? "<th>" : "<td>") + escaped(cell);
  }
  return markup + "</table>\n";
}

std::string subtitle_of(std::span<const Result> runs) {
  std::vector<std::string> commands;
  for (const Result& it : runs) add_new(commands, {format_command(it.command)});
  const std::string origin = runs.front().origin.text();
  return fmt::format("{}{}", fmt::join(commands, "; "), origin.empty() ? "" : " (" + origin + ')');
}

}  // namespace

Page::Page(const std::string& title, std::span<const Result> runs, const Warnings& warnings,
           const Lead& lead)
    : body_(fmt::format("<title>{0}</title>\n<h1>{0}</h1>\n<div class=\"command\">{1}</div>\n",
                        escaped(title), escaped(subtitle_of(runs))) +
            lead_markup(lead)) {
  for (const Warning& it : warnings)
    body_ += fmt::format("<p class=\"warning\">{}</p>\n", escaped(it.text));
  body_ += "<main>\n";
}

void Page::add_text(const std::string& heading, const std::string& text) {
  add_section(heading, "<pre>" + escaped(text) + "</pre>", "", true);
}

void Page::add(const std::string& heading, const Chart& chart, const std::string& note) {
  add_section(
      heading,
      fmt::format(
          R"(<div class="chart"><canvas role="img" aria-label="{}" data-chart="{}"></canvas></div>)",
          escaped(heading), escaped(to_json_text(chart))),
      note);
}

void Page::add(const std::string& heading, const HeatMap& map, const std::string& note) {
  add_section(heading, table_markup(map), note);
}

void Page::add(const std::string& heading, const Flame& flame, const std::string& note) {
  add_section(heading, flame_markup(flame, flame.value), note, true);
}

void Page::add_section(const std::string& heading, const std::string& markup,
                       const std::string& note, bool wide) {
  body_ +=
      fmt::format("<section class=\"{}\"><h2>{}</h2>\n{}\n<p class=\"note\">{}</p></section>\n",
                  wide ? "wide" : "", escaped(heading), markup, escaped(note));
}

std::string Page::html() const {
  return fmt::format("{}{}</main>\n<script>{}</script>\n<script>{}</script>\n</html>\n", page_head,
                     body_, chart_library, draw_charts);
}

}  // namespace gcsim

#include "analysis/report/pictures/chart.hpp"

#include <array>

#include "traces/json_file.hpp"

namespace gcsim {
namespace {

using Style = Series::Style;
using Spacing = Chart::Axis::Spacing;

constexpr std::array colours{"#2563b0", "#e07b00", "#1b9e77", "#8e44ad", "#b4bcc8", "#c0392b"};

Json to_json(const Chart::Axis& axis) {
  Json out{{"title", {{"display", !axis.title.empty()}, {"text", axis.title}}},
           {"beginAtZero", axis.spacing == Spacing::from_zero}};
  if (axis.most) out["max"] = *axis.most;
  if (axis.spacing == Spacing::logarithmic)
    out.update({{"type", "logarithmic"},
                {"ticks", {{"maxTicksLimit", 8}, {"format", {{"maximumSignificantDigits", 3}}}}}});
  return out;
}

Json to_json(const Series& series) {
  constexpr std::array radii{2.5, 7.0, 0.0, 3.0, 0.0, 9.0, 0.0};
  const char* colour = colours.at(static_cast<std::size_t>(series.ink));
  Json out{{"label", series.name},
           {"backgroundColor", series.style == Style::rings ? "transparent" : colour},
           {"borderColor", colour},
           {"borderWidth", series.style == Style::bars ? 0 : 1.5},
           {"showLine", series.style == Style::line || series.style == Style::dotted_line ||
                            series.style == Style::dashes},
           {"pointRadius", radii.at(static_cast<std::size_t>(series.style))},
           {"data", Json::array()}};
  if (series.style == Style::dashes) out["borderDash"] = {6, 4};
  for (const auto& [x, y, label] : series.points) {
    out["data"].push_back(
        {{"x", x}, {"y", series.style == Style::bars ? Json(label) : Json(y)}, {"label", label}});
  }
  return out;
}

}  // namespace

std::string to_json_text(const Chart& chart) {
  const bool bars = chart.series.front().style == Style::bars;
  Json config{
      {"type", bars ? "bar" : "scatter"},
      {"options",
       {{"animation", false},
        {"maintainAspectRatio", false},
        {"indexAxis", bars ? "y" : "x"},
        {"scales", {{"x", to_json(chart.x)}, {"y", to_json(chart.y)}}},
        {"plugins",
         {{"legend", {{"display", chart.series.size() > 1}, {"labels", {{"boxWidth", 12}}}}}}}}}};
  for (const Series& series : chart.series) config["data"]["datasets"].push_back(to_json(series));
  return config.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace gcsim

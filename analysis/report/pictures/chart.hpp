// A chart, and its configuration for Chart.js.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace gcsim {

enum class Ink : std::uint8_t { blue, orange, green, purple, grey, red };
inline constexpr std::size_t inks = 6;

struct Series {
  enum class Style : std::uint8_t { dots, marks, line, dotted_line, bars, rings, dashes };
  struct Point {
    double x;
    double y;
    std::string label{};  // of a bar, or shown over a dot
  };

  std::string name;
  Style style;
  Ink ink;
  std::vector<Point> points{};  // a bar's length is its x
};

struct Chart {
  struct Axis {
    std::string title;
    enum class Spacing : std::uint8_t {
      from_zero,
      fitted,
      logarithmic
    } spacing = Spacing::from_zero;
    std::optional<double> most{};  // what lies beyond is cut off
  };

  Axis x;
  Axis y;
  std::vector<Series> series;  // the first is drawn on top
};

std::string to_json_text(const Chart& chart);

}  // namespace gcsim

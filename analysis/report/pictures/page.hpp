// One HTML page that needs no network. Whatever text it is given stays text.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/result.hpp"

#include "analysis/report/pictures/chart.hpp"

namespace gcsim {

struct HeatMap {
  struct Cell {
    double value;
    std::string text;
    std::string detail;
    bool best;
    bool over_limit;
  };

  std::string corner;  // names the axes
  std::vector<std::string> rows;
  std::vector<std::string> columns;
  std::vector<std::optional<Cell>> cells;  // row by row
};

// A box as wide as its value, over the boxes that it is made of.
struct Flame {
  std::string label;
  std::string detail{};
  double value = 0;
  std::vector<Flame> parts{};
};

// What a page opens with, under its heading.
struct Lead {
  std::vector<std::string> lines{};  // each with a button that copies it
  std::vector<std::string> notes{};
  std::vector<std::vector<std::string>> table{};  // the first row is its header
};

class Page {
 public:
  Page(const std::string& title, std::span<const Result> runs, const Warnings& warnings,
       const Lead& lead = {});

  void add_text(const std::string& heading, const std::string& text);
  void add(const std::string& heading, const Chart& chart, const std::string& note = "");
  void add(const std::string& heading, const HeatMap& map, const std::string& note);

  void add(const std::string& heading, const Flame& flame, const std::string& note);

  [[nodiscard]] std::string html() const;

 private:
  void add_section(const std::string& heading, const std::string& markup, const std::string& note,
                   bool wide = false);

  std::string body_;
};

}  // namespace gcsim

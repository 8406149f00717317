// The settings that a sweep or a tuning considered, and which of them is best.
#pragma once

#include "analysis/advice/goal.hpp"
#include "analysis/inference/correction.hpp"
#include "analysis/results/point.hpp"

namespace gcsim {

struct SweepResults {
  std::vector<Scenario> grid;
  std::vector<Point> points;
  std::vector<Result> wholes;  // of the points
  Point current;
  Goal goal;
  std::optional<std::size_t> best;  // absent if none is within the limits
  Warnings warnings;
  std::map<std::string_view, Bytes> minimum_heaps{};  // by model
  std::vector<Correction> corrections{};              // of each trace
  std::optional<std::size_t> nearest{};               // to the limits, if there is no best
  std::set<std::string> varied{};                     // the settings that the grid is of
  Usages usages{};
  Figure live_bytes{};           // the most, where a container is sized
  bool current_is_known = true;  // if not, it is a stand-in that must not be shown
  bool needs_a_run = false;  // before any line is given, since the program reacts to its collector
  bool start_decides = false;  // the peak of memory, and is not in the trace. That needs a run too

  [[nodiscard]] PasteLines lines_for(std::size_t point) const {
    return lines_for(grid[point], wholes[point]);
  }
  [[nodiscard]] PasteLines lines_for(const Scenario& it, const Result& predicted) const {
    Usage usage = usages.at(it.model);
    usage.container = goal.container_limit(predicted);
    return it.model->runtime().lines_for(it, usage);
  }
};

}  // namespace gcsim

// Predicts a grid of settings for one trace or several, and finds the best.
#pragma once

#include <deque>

#include "analysis/sweep/memory_budget.hpp"
#include "analysis/sweep/point.hpp"
#include "analysis/sweep/request.hpp"
#include "analysis/sweep/subject.hpp"

namespace gcsim {

// Takes every `count`th point, which spreads the slow ones evenly.
struct Shard {
  std::size_t number = 1;  // from 1
  std::size_t count = 1;

  [[nodiscard]] bool has(std::size_t point) const { return point % count == number - 1; }
};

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
  Usage usage{};                                      // for advice on the best point
  bool current_is_known = true;  // if not, it is a stand-in that must not be shown
  bool needs_a_run = false;  // before any line is given, since the program reacts to its collector
  bool start_decides = false;  // the peak of memory, and is not in the trace. That needs a run too
};

// These decide how long a sweep takes, and never its results.
struct Effort {
  std::size_t jobs = 0;  // at most; zero for all cores, as far as memory allows
  bool fresh = false;    // ignore what earlier sweeps saved
  Progress progress{};
};

class Sweep {
 public:
  Sweep(SweepRequest request, Effort effort);

  [[nodiscard]] const SweepRequest& request() const { return request_; }
  [[nodiscard]] std::size_t size() const { return grid_.size(); }
  [[nodiscard]] std::vector<std::string> digests() const;

  // In the order of the grid.
  std::vector<Point> evaluate(Shard shard = {});
  // Takes every shard's points, and replays the most promising ones.
  SweepResults conclude(std::vector<Point> points);

 private:
  using Tasks = std::vector<std::function<void()>>;

  Engine& engine_for(Subject& subject, const Model& model) const;
  void prepare(bool estimating);
  const ReplaysAtOnce& at_once();
  std::vector<Bytes> minimum_heaps(std::span<const Scenario> scenarios);
  void run(Tasks tasks, std::size_t most_at_once, double progress_from, double progress_to);
  [[nodiscard]] std::vector<std::size_t> measured_points(const SweepResults& results) const;
  void confirm(SweepResults& results, Tasks tasks);
  void replay_into(Point& point, const Scenario* scenario, Tasks& tasks);

  SweepRequest request_;
  Effort effort_;
  std::deque<Subject> subjects_;
  std::vector<Scenario> grid_;
  std::set<std::string> varied_;
  std::set<std::size_t> unstartable_;  // points that the real runtime would not take
  std::map<std::string_view, Bytes> minimum_heaps_;
  std::optional<ReplaysAtOnce> at_once_;
  bool ready_ = false;
};

}  // namespace gcsim

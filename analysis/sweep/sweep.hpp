// Predicts a grid of settings for one trace or several, and finds the best.
#pragma once

#include <deque>

#include "analysis/advice/findings.hpp"
#include "analysis/advice/subject.hpp"
#include "analysis/sweep/memory_budget.hpp"
#include "analysis/sweep/request.hpp"

namespace gcsim {

// Takes every `count`th point, which spreads the slow ones evenly.
struct Shard {
  std::size_t number = 1;  // from 1
  std::size_t count = 1;

  [[nodiscard]] bool has(std::size_t point) const { return point % count == number - 1; }
};

// These decide how long a sweep takes, and never its results.
struct Effort {
  std::size_t jobs = 0;  // at most; zero for all cores, as far as memory allows
  bool fresh = false;    // ignore what earlier sweeps saved
  Progress progress{};
};

class Sweep {
 public:
  Sweep(SweepPlan request, Effort effort);

  [[nodiscard]] const SweepPlan& request() const { return request_; }
  [[nodiscard]] std::size_t size() const { return grid_.size(); }
  [[nodiscard]] std::vector<std::string> digests() const;

  // In the order of the grid.
  std::vector<Point> evaluate(Shard shard = {});
  // Takes every shard's points, and replays the most promising ones.
  SweepResults conclude(std::vector<Point> points);

 private:
  using Tasks = std::vector<std::function<void()>>;

  void search_for_grid();
  void spell_out_grid();
  Engine& engine_for(Subject& subject, const Model& model) const;
  void prepare(bool estimating);
  const ReplaysAtOnce& at_once();
  std::vector<Bytes> minimum_heaps(std::span<const Scenario> scenarios);
  void run(Tasks tasks, std::size_t most_at_once, double progress_from, double progress_to);
  [[nodiscard]] std::vector<std::size_t> measured_points(const SweepResults& results) const;
  void confirm(SweepResults& results);
  void replay_into(Point& point, const Scenario* scenario, Tasks& tasks);

  SweepPlan request_;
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

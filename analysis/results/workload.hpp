// The processes of a recording, and how their results make the command's.
#pragma once

#include <deque>

#include "analysis/results/crowds.hpp"
#include "sim/model.hpp"
#include "sim/result.hpp"

namespace gcsim {

class Workload {
 public:
  // What takes several replays of each process is done for so many.
  static constexpr std::size_t a_sample = 12;

  // Beyond `most` processes, one stands for those of its executable that allocate about as much.
  explicit Workload(Trace recording, std::size_t most = SIZE_MAX);
  // Of the files that one recording wrote.
  explicit Workload(std::span<const Trace> files);

  [[nodiscard]] const Trace& recording() const { return recording_; }
  [[nodiscard]] bool is_tree() const { return recording_.is_tree() || size() > 1; }
  [[nodiscard]] std::size_t size() const { return processes_.size(); }
  [[nodiscard]] const Trace& process(std::size_t i) const { return processes_[i]; }
  [[nodiscard]] double weight(std::size_t i) const { return weights_[i]; }
  [[nodiscard]] std::size_t main() const { return main_; }

  void forget_timing();

  // What a scenario that is meant for the main process comes to in another.
  [[nodiscard]] Scenario scenario_for(std::size_t i, const Scenario& scenario) const;
  // Of a result for each process. Unless this is a tree, it is that one result.
  [[nodiscard]] Result whole(std::vector<Result> parts) const;

 private:
  [[nodiscard]] Figure together(std::span<const Result> parts, const FigureSpec& figure) const;

  Trace recording_;
  std::deque<Trace> processes_;
  std::vector<double> weights_;
  std::size_t main_ = 0;
  Tally census_;
  Crowds crowds_;
};

}  // namespace gcsim

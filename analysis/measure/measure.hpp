// Runs a real program and reports what its collector cost.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "analysis/live/publisher.hpp"
#include "sim/model.hpp"
#include "sim/result.hpp"
#include "traces/record/launch.hpp"

namespace gcsim {

using CounterEvents = std::array<record::CounterEvent, record::counter_count>;

// Cycles, instructions and last-level misses.
CounterEvents hardware_counters();

struct MeasureOptions {
  std::size_t slices = 0;  // of allocation, to report in place of the marked phases
  std::optional<LiveOptions> live{};
  CounterEvents counters = hardware_counters();
  bool every_process = false;  // that is named, as one workload. Otherwise the first
  // The command may run on for long.
  std::function<void(const Result&)> at_window_s_end{};
};

struct MeasuredRun {
  int wait_status = 0;
  std::optional<Result> result;
  std::string error;  // why there is no result
};

MeasuredRun measure_once(const record::Target& target, const Settings& pinned,
                         const MeasureOptions& options = {});

// With nothing loaded into it. Only the kernel's figures are known, and neither model nor settings.
MeasuredRun run_plainly(const record::Target& target);

// Whether its runtime can be stopped and continued without a change in its figures.
bool can_take_turns(const Model& model);
void check_can_take_turns(const Result& run);

// Each figure's median, and its spread. Runs that ended by the clock count on the first's work.
Result combine_runs(std::span<const Result> given);

struct Measurements {
  int wait_status = 0;  // the first that was not zero
  std::vector<Result> points;
  std::string error;  // what cut the series short
};

// Goes round the settings `runs` times, so that a drifting machine treats them all alike.
Measurements measure_grid(record::Target target, std::span<const Settings> grid, std::size_t runs,
                          const MeasureOptions& options = {});

}  // namespace gcsim

#include "analysis/measure/measure.hpp"

#include <linux/perf_event.h>
#include <sys/wait.h>

#include <algorithm>
#include <mutex>

#include "analysis/measure/channel_result.hpp"
#include "analysis/measure/measured_tree.hpp"
#include "analysis/results/statistics.hpp"
#include "runtimes/list.hpp"
#include "traces/error.hpp"
#include "traces/record/repeated_input.hpp"
#include "traces/record/ring_reader.hpp"
#include "traces/record/signal_relay.hpp"
#include "traces/record/turns.hpp"

namespace gcsim {
namespace {

using namespace record;

// Of the parts that the first run has, over the runs that have them too.
void combine_parts(std::span<const Result> runs, std::vector<Result::Part> Result::*parts,
                   Result& combined) {
  for (Result::Part& part : combined.*parts) {
    std::vector<Result> same;
    for (const Result& run : runs) {
      const auto found = std::ranges::find(run.*parts, part.name, &Result::Part::name);
      if (found != (run.*parts).end()) same.push_back(found->result);
    }
    part.result = combine_runs(same);
  }
}

// A stopped process sees the wall clock run on.
void leave_out_wall_clock(Result& result) {
  result.time.paused_share.reset();
  auto& pauses = result.pauses;
  pauses.mmu_1ms = pauses.mmu_10ms = pauses.mmu_100ms = pauses.mmu_1s = pauses.delay_seconds = {};
  if (!result.domains.empty()) pauses = {};
}

// Those of the run in the middle.
std::optional<OtherProcesses> usual_others(std::span<const Result> runs) {
  std::vector<std::optional<OtherProcesses>> all;
  for (const Result& run : runs) all.push_back(run.others);
  std::ranges::sort(all, {}, [](const auto& it) { return it ? it->total_seconds() : 0; });
  return all[(all.size() - 1) / 2];
}

}  // namespace

CounterEvents hardware_counters() {
  return {{{PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
           {PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
           {PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES}}};
}

MeasuredRun measure_once(const Target& target, const Settings& pinned,
                         const MeasureOptions& options) {
  Launch launch(target, guest_libraries());
  Session& session = launch.session();
  session.task = Task::measure;
  session.counters = options.counters;
  std::size_t slot = 0;
  for (const auto& [name, value] : pinned) {
    session.pinned.at(slot).name.assign(name);
    session.pinned.at(slot++).value = value;
  }
  const bool counts_all = options.every_process || target.processes.empty();
  std::vector<MeasuredProcess> processes;
  Warnings failures;
  std::string idleness;  // why a process has nothing in the window
  std::mutex mutex;
  const auto watch = [&](Channel& channel) {
    const bool counts = counts_all || is_first(channel);
    try {
      // Those that do not count run at the same settings, and must not be left waiting.
      Result result =
          read_channel(launch, channel, target.arguments,
                       {options.slices, is_first(channel) ? options.live : std::nullopt});
      const std::scoped_lock lock(mutex);
      if (counts) processes.push_back({std::move(result), watched_on(channel)});
    } catch (const EmptyWindow& error) {
      const std::scoped_lock lock(mutex);
      if (idleness.empty() || is_first(channel)) idleness = error.what();
    } catch (const std::exception& error) {
      const std::scoped_lock lock(mutex);
      if (counts)
        add_new(failures, {warning::process_left_out(channel.executable.view(), error.what())});
    }
  };
  MeasuredRun run;
  run.wait_status = launch.run(watch, [&] {
    if (options.at_window_s_end && !processes.empty() &&
        processes.front().result.end.cause == RunEnd::window)
      options.at_window_s_end(measured_tree(processes, launch, target, 0));
  });
  if (!processes.empty()) {
    run.result = measured_tree(std::move(processes), launch, target, run.wait_status);
    add_new(run.result->warnings, failures);
    if (!failures.empty() && run.result->cpu_share() < 0.5) run.result.reset();
  }
  if (!run.result) {
    run.error = !failures.empty()   ? failures.front().arguments.back()
                : !idleness.empty() ? idleness
                                    : launch.explain_absence();
  } else if (!counts_all && session.programs > 1) {
    run.result->warnings.push_back(warning::first_process_only(session.programs.load()));
  }
  if (run.result && target.turns != nullptr) {
    check_can_take_turns(*run.result);
    leave_out_wall_clock(*run.result);
  }
  return run;
}

MeasuredRun run_plainly(const Target& target) {
  Launch launch(target, {});
  MeasuredRun run{launch.run({}), Result{}, ""};
  const TreeUse use = launch.use_around({});
  Result& result = *run.result;
  result.kind = Result::Kind::measured;
  result.command = target.command;
  screen_command(result.command, result.arguments_digest, target.arguments);
  result.origin = Origin::here();
  result.runs = 1;
  result.time.total_seconds = use.cpu_seconds;
  result.memory.peak_resident_bytes = use.peak.real();
  result.tree = {use.processes, use.cpu_seconds, use.wall_seconds, use.peak.real()};
  result.others = {.still_working = use.others.still_working};
  return run;
}

bool can_take_turns(const Model& model) {
  return std::ranges::none_of(model.runtime().alternatives(model), &Model::asks_clock);
}

void check_can_take_turns(const Result& run) {
  if (can_take_turns(nearest_model(run.model))) return;
  throw Error(
      "{} cannot take turns: its runtime times pauses, and may size its heap, by the wall clock. "
      "Leave out --in-turns",
      run.model);
}

Result combine_runs(std::span<const Result> given) {
  std::vector<Result> runs(given.begin(), given.end());
  Result combined = runs.front();
  for (Result& run : runs) {
    if (run.is_open_ended()) run = on_equal_work(run, combined.counts.allocated_bytes.value_or(0));
  }
  // One run's late step of growth is not the rule.
  if (combined.window) {
    combined.window->heap_still_grows =
        2 * std::ranges::count_if(runs, &Result::still_grows) >= std::ssize(runs);
    std::erase(combined.warnings, warning::heap_still_grows());
    if (combined.still_grows()) combined.warnings.push_back(warning::heap_still_grows());
  }
  combined.runs = runs.size();
  combined.others = usual_others(runs);
  for (const FigureSpec& spec : figure_specs()) {
    std::vector<double> values;
    for (const Result& run : runs) {
      if (spec.of(run)) values.push_back(*spec.of(run));
    }
    spec.of(combined).reset();
    if (values.size() < runs.size()) continue;
    spec.of(combined) = quantile(values, 0.5);
    if (runs.size() > 1)
      combined.spread[spec.path()] = (quantile(values, 0.75) - quantile(values, 0.25)) / 2;
  }
  combine_parts(runs, &Result::phases, combined);
  combine_parts(runs, &Result::domains, combined);
  return combined;
}

Measurements measure_grid(Target target, std::span<const Settings> grid, std::size_t runs,
                          const MeasureOptions& options) {
  Measurements measurements;
  target.is_repeated = runs * grid.size() > 1 || target.in_turns;
  std::optional<RepeatedInput> input;
  if (target.is_repeated) input.emplace(target.command);
  std::vector<std::vector<Result>> results(grid.size());
  // Every other round goes backwards, which cancels a steady drift.
  const auto point_of = [&](std::size_t run) {
    return run / grid.size() % 2 == 0 ? run % grid.size() : grid.size() - 1 - run % grid.size();
  };
  std::deque<MeasuredRun> round;  // those that were made together
  for (std::size_t done = 0; done < runs * grid.size() && measurements.error.empty(); ++done) {
    if (round.empty()) {
      round.resize(target.in_turns ? grid.size() : 1);
      const auto play = [&](std::size_t i, Turns* turns) {
        Target own = target;
        own.turns = turns;
        std::optional<RepeatedInput::Feed> feed;
        if (input) own.streams.input = feed.emplace(*input, turns == nullptr).descriptor();
        round[i] = measure_once(own, grid[point_of(done + i)], options);
      };
      Turns::take_if(target.in_turns, round.size(), play);
      if (input) input->check();
    }
    const std::size_t point = point_of(done);
    MeasuredRun run = std::move(round.front());
    round.pop_front();
    if (measurements.wait_status == 0) measurements.wait_status = run.wait_status;
    const bool killed = WIFSIGNALED(run.wait_status) || stop_request() != 0;
    // Beside whole runs, one that was cut short would only mislead.
    if (run.result && (!killed || done == 0)) results[point].push_back(std::move(*run.result));
    if (!run.result) measurements.error = run.error;
    if (run.result && killed && target.is_repeated) measurements.error = "the command was killed";
  }
  for (const std::vector<Result>& point : results) {
    if (!point.empty()) measurements.points.push_back(combine_runs(point));
  }
  for (Result& point : measurements.points) {
    if (point.is_open_ended())
      point = on_equal_work(point, measurements.points.front().counts.allocated_bytes.value_or(0));
  }
  return measurements;
}

}  // namespace gcsim

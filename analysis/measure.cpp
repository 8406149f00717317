#include "analysis/measure.hpp"

#include <linux/perf_event.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "analysis/statistics.hpp"
#include "heap/work.hpp"
#include "sim/pauses.hpp"
#include "traces/error.hpp"
#include "traces/record/ring_reader.hpp"

namespace gcsim {
namespace {

using namespace record;

struct Timings {
  std::array<double, collection_kinds> seconds{};
  std::array<std::uint64_t, collection_kinds> stretches{};
  Pauses pauses;
};

Timings read_messages(RingReader& ring, Result& result) {
  Timings timings;
  try {
    for (Message message{};;) {
      transfer(ring, message);
      if (message == Message::event) {
        Event change;
        transfer(ring, change);
        result.settings[change.name] = change.amount;
        if (std::ranges::count(result.set_by_program, change.name) == 0) {
          result.set_by_program.push_back(change.name);
        }
        continue;
      }
      Stretch stretch{};
      transfer(ring, stretch);
      const double seconds = static_cast<double>(stretch.nanoseconds) * 1e-9;
      timings.seconds.at(ordinal(stretch.collection)) += seconds;
      ++timings.stretches.at(ordinal(stretch.collection));
      timings.pauses.add(static_cast<double>(stretch.mutator_nanoseconds) * 1e-9, seconds);
    }
  } catch (const EndOfChannel&) {
    return timings;
  }
}

void add_counts(const Farewell& farewell, Result& result) {
  const auto bytes = [](std::uint64_t words) { return to_bytes(Words{words}).real(); };
  const Totals& totals = farewell.totals;
  result.counts.minor_collections = totals.minor_collections;
  result.counts.major_collections = totals.major_collections;
  result.counts.compactions = totals.compactions;
  result.counts.allocated_bytes =
      bytes(farewell.runtime.young_words + farewell.runtime.direct_words);
  result.counts.promoted_bytes = bytes(farewell.runtime.promoted_words);
  result.counts.peak_heap_bytes = bytes(totals.peak_heap_words);
  result.memory.minor_heap_bytes = bytes(result.settings.at("s"));
  if (totals.peak_resident_bytes > 0)
    result.memory.peak_resident_bytes = totals.peak_resident_bytes;
}

void add_counters(const Totals& totals, Result& result) {
  if (totals.counter_error != 0) {
    const char* cause = totals.counter_error == ESRCH    ? "they follow one thread only"
                        : totals.counter_error == ENOENT ? "this machine does not offer them"
                                                         : std::strerror(totals.counter_error);
    result.warnings.push_back(
        fmt::format("no hardware counters ({}): cycles and misses are left out", cause));
    return;
  }
  const auto [cycles, instructions, misses] = totals.collector_counters;
  const auto [all_cycles, all_instructions, all_misses] = totals.counters;
  result.work = {instructions, cycles, all_instructions - instructions, all_cycles - cycles};
  result.cache.gc.last_level = misses;
  result.cache.mutator.last_level = all_misses - misses;
}

Result read_channel(Channel& channel) {
  RingReader ring(channel, std::chrono::milliseconds(50));
  const TraceHeader header = ring.greeting();
  Result result;
  result.kind = Result::Kind::measured;
  result.model = header.runtime;
  result.command = header.command;
  result.settings = header.settings;
  result.runs = 1;
  Timings timings = read_messages(ring, result);

  const Farewell& farewell = channel.farewell;
  if (farewell.reason != Farewell::Reason::exit) throw Error("{}", interruption(farewell));
  if (timings.stretches[ordinal(Collection::minor)] != farewell.totals.minor_collections) {
    throw Error("the program replaced the runtime's collection hooks");
  }
  add_counts(farewell, result);
  add_counters(farewell.totals, result);
  const double collecting = std::reduce(timings.seconds.begin(), timings.seconds.end());
  set_times(result, timings.seconds, std::max(0.0, farewell.totals.cpu_seconds - collecting));
  timings.pauses.report(result, farewell.totals.cpu_seconds);
  return result;
}

}  // namespace

CounterEvents hardware_counters() {
  return {{{PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
           {PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
           {PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES}}};
}

MeasuredRun measure_once(const Target& target, const Settings& pinned,
                         const CounterEvents& counters) {
  Launch launch(target);
  Session& session = launch.session();
  session.task = Task::measure;
  session.counters = counters;
  std::size_t slot = 0;
  for (const auto& [name, value] : pinned) {
    session.pinned.at(slot).name.assign(name);
    session.pinned.at(slot++).value = value;
  }
  MeasuredRun run;
  run.wait_status = launch.run([&](Channel& channel, std::size_t index) {
    try {
      // Others of the same name run at the same settings, and must not be left waiting.
      Result result = read_channel(channel);
      if (index == 0) run.result = std::move(result);
    } catch (const std::exception& error) {
      if (index == 0) run.error = error.what();
    }
  });
  if (!run.result && run.error.empty()) run.error = launch.explain_absence();
  if (run.result && !target.processes.empty() && session.claims > 1) {
    run.result->warnings.push_back(
        fmt::format("only the first of {} processes is reported", session.claims.load()));
  }
  return run;
}

Result combine_runs(std::span<const Result> runs) {
  Result combined = runs.front();
  combined.runs = runs.size();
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
  return combined;
}

Measurements measure_grid(const Target& target, std::span<const Settings> grid, std::size_t runs,
                          const std::function<void(double)>& progress) {
  Measurements measurements;
  std::vector<std::vector<Result>> results(grid.size());
  for (std::size_t done = 0; done < runs * grid.size() && measurements.error.empty(); ++done) {
    if (progress) progress(static_cast<double>(done) / static_cast<double>(runs * grid.size()));
    // Every other round goes backwards, which cancels a steady drift.
    const std::size_t place = done % grid.size();
    const std::size_t point = done / grid.size() % 2 == 0 ? place : grid.size() - 1 - place;
    MeasuredRun run = measure_once(target, grid[point]);
    if (measurements.wait_status == 0) measurements.wait_status = run.wait_status;
    if (run.result) results[point].push_back(std::move(*run.result));
    if (!run.result) measurements.error = run.error;
    if (run.result && WIFSIGNALED(run.wait_status)) measurements.error = "the command was killed";
  }
  for (const std::vector<Result>& point : results) {
    if (!point.empty()) measurements.points.push_back(combine_runs(point));
  }
  return measurements;
}

}  // namespace gcsim

#include "analysis/measure/measure.hpp"

#include <linux/perf_event.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstring>
#include <mutex>

#include "analysis/measure/sample_series.hpp"
#include "analysis/statistics.hpp"
#include "analysis/sweep/point.hpp"
#include "runtimes/list.hpp"
#include "sim/machine/pauses.hpp"
#include "sim/phases.hpp"
#include "sim/samples.hpp"
#include "traces/error.hpp"
#include "traces/record/process_watch.hpp"
#include "traces/record/ring_reader.hpp"

namespace gcsim {
namespace {

using namespace record;

constexpr const char* up_to_then = "The figures may lack its last 50 ms of work";

// Only the command's own end can be seen.
void name_the_signal(Result& result, int wait_status) {
  if (!WIFSIGNALED(wait_status)) return;
  for (std::string& warning : result.warnings) {
    if (warning.ends_with(up_to_then)) {
      warning = fmt::format("the command was ended by signal {} ({}). {}", WTERMSIG(wait_status),
                            strsignal(WTERMSIG(wait_status)), up_to_then);
    }
  }
}

Pauses read_messages(RingReader& ring, Result& result,
                     const std::function<void(const Sample&)>& sampled) {
  Pauses pauses;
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
      } else if (message == Message::sample) {
        Sample sample{};
        transfer(ring, sample);
        sampled(sample);
      } else {
        Stretch stretch{};
        transfer(ring, stretch);
        pauses.add(static_cast<double>(stretch.mutator_nanoseconds) * 1e-9,
                   static_cast<double>(stretch.nanoseconds) * 1e-9);
      }
    }
  } catch (const EndOfChannel&) {
    return pauses;
  }
}

std::vector<Result::Part> marked_phases(const Farewell& farewell) {
  std::vector<Result::Part> parts;
  if (farewell.phase_count < 2) return parts;
  for (const auto& [name, totals] :
       std::span(farewell.phases).first(std::min(farewell.phase_count, max_phases))) {
    parts.push_back({parts.empty() ? outside_phases : std::string(name.view()), result_of(totals)});
  }
  return parts;
}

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

Result read_channel(Channel& channel, Arguments arguments, MeasureOptions options) {
  RingReader ring(channel, std::chrono::milliseconds(50));
  const TraceHeader header = ring.greeting(arguments);
  ProcessWatch memory(channel.process);
  Result result;
  result.kind = Result::Kind::measured;
  result.model = header.runtime;
  result.command = header.command;
  result.arguments_digest = header.arguments_digest;
  result.settings = header.settings;
  result.runs = 1;
  SampleSeries samples;
  std::optional<Publisher> publisher;
  if (options.live) {
    if (options.live->name.empty())
      options.live->name = std::filesystem::path(header.command.at(0)).filename();
    publisher.emplace(*options.live, channel);
  }
  Pauses pauses = read_messages(ring, result, [&](const Sample& sample) {
    samples.add(sample);
    if (publisher) publisher->update(sample);
  });

  Farewell& farewell = channel.farewell;
  if (farewell.reason == Farewell::Reason::failure) throw Error("{}", interruption(farewell));
  if (farewell.reason == Farewell::Reason::none) {
    memory.stand_in_for_exit(farewell);
    result.warnings.push_back(fmt::format("{}. {}", interruption(farewell), up_to_then));
  }

  const Result totals = result_of(farewell.totals);
  result.counts = totals.counts;
  result.time = totals.time;
  // Only a collection or the exit reports these.
  if (farewell.reason == Farewell::Reason::none && result.counts.minor_collections == 0.0)
    result.counts.allocated_bytes = result.counts.peak_heap_bytes = {};
  if (const std::optional<Bytes> peak = memory.peak(farewell))
    result.memory.peak_resident_bytes = peak->real();
  nearest_model(result.model).runtime().real()->complete(result, farewell);
  result.phases = options.slices > 0 ? samples.slices(farewell.totals, options.slices)
                                     : marked_phases(farewell);
  if (publisher) publisher->update(farewell.totals);
  if (!farewell.lost_stretches) pauses.report(result, *result.time.total_seconds);
  return result;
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
  MeasuredRun run;
  Point processes;
  std::mutex mutex;
  run.wait_status = launch.run([&](Channel& channel, std::size_t index) {
    const bool counts = index == 0 || options.every_process;
    try {
      // Others of the same name run at the same settings, and must not be left waiting.
      Result result =
          read_channel(channel, target.arguments, index == 0 ? options : MeasureOptions{});
      const std::scoped_lock lock(mutex);
      if (counts) processes.parts.push_back(std::move(result));
    } catch (const std::exception& error) {
      const std::scoped_lock lock(mutex);
      if (counts) run.error = error.what();
    }
  });
  if (processes.parts.empty() && run.error.empty()) run.error = launch.explain_absence();
  if (run.error.empty()) run.result = processes.whole();
  if (run.result) name_the_signal(*run.result, run.wait_status);
  if (run.result && !options.every_process && !target.processes.empty() && session.claims > 1) {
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
  combine_parts(runs, &Result::phases, combined);
  combine_parts(runs, &Result::domains, combined);
  return combined;
}

Measurements measure_grid(const Target& target, std::span<const Settings> grid, std::size_t runs,
                          const MeasureOptions& options) {
  Measurements measurements;
  std::vector<std::vector<Result>> results(grid.size());
  for (std::size_t done = 0; done < runs * grid.size() && measurements.error.empty(); ++done) {
    // Every other round goes backwards, which cancels a steady drift.
    const std::size_t place = done % grid.size();
    const std::size_t point = done / grid.size() % 2 == 0 ? place : grid.size() - 1 - place;
    MeasuredRun run = measure_once(target, grid[point], options);
    if (measurements.wait_status == 0) measurements.wait_status = run.wait_status;
    const bool killed = WIFSIGNALED(run.wait_status);
    // Beside whole runs, one that was cut short would only mislead.
    if (run.result && (!killed || done == 0)) results[point].push_back(std::move(*run.result));
    if (!run.result) measurements.error = run.error;
    if (run.result && killed && runs * grid.size() > 1)
      measurements.error = "the command was killed";
  }
  for (const std::vector<Result>& point : results) {
    if (!point.empty()) measurements.points.push_back(combine_runs(point));
  }
  return measurements;
}

}  // namespace gcsim

// record and measure.
#include <sys/wait.h>

#include <boost/algorithm/string.hpp>

#include "analysis/advice/grounds.hpp"
#include "analysis/measure/measure.hpp"
#include "analysis/report/report.hpp"
#include "analysis/results/format.hpp"
#include "analysis/results/grid.hpp"
#include "analysis/results/result_json.hpp"
#include "analysis/sweep/request.hpp"
#include "api/requests.hpp"
#include "runtimes/list.hpp"
#include "sim/phases.hpp"
#include "traces/output_file.hpp"
#include "traces/record/diagnose.hpp"
#include "traces/record/recording.hpp"
#include "traces/record/signal_relay.hpp"

namespace gcsim::commands {
namespace {

void announce(const record::RecordedTrace& trace, const Listener& listener) {
  const TraceEnding& ending = trace.summary.ending;
  listener.say(fmt::format(
      "wrote {} ({}): {} allocated {} on {}{}", trace.path.string(),
      format_bytes(trace.file_size.real()),
      trace.summary.members.empty()
          ? trace.header.command.at(0)
          : fmt::format("{} processes, mainly {},", trace.summary.members.size(),
                        trace.header.command.at(0)),
      format_bytes(trace.summary.allocated().real()), trace.header.runtime,
      ending.window ? fmt::format(" in a window of {:.1f} s", ending.window->seconds) : ""));
  if (listener.early) listener.early({.warnings = ending.warnings});
  if (!trace.notice.empty()) listener.say(trace.notice);
}

// The runtime is not known until it runs. Its settings are told by their names, or if those are
// neutral, by the command's executable.
SettingSpecs settings_meant(const MeasureRequest& request) {
  const std::vector<const RealRuntime*> runtimes = real_runtimes();
  std::vector<std::string> items;
  boost::split(items, boost::join(request.set, ",") + ',' + boost::join(request.vary, ","),
               [](char c) { return c == ','; });
  for (const std::string& item : items) {
    const std::string name = boost::trim_copy(item.substr(0, item.find('=')));
    const auto has_it = [&](const RealRuntime* it) {
      return setting_named(it->settings(), name) != nullptr;
    };
    if (std::ranges::count_if(runtimes, has_it) == 1)
      return (*std::ranges::find_if(runtimes, has_it))->settings();
  }
  for (const RealRuntime* runtime : std::span(runtimes).subspan(1)) {
    if (record::obstacle_to(runtime->guest(), request.program.command.front()) != nullptr)
      return runtime->settings();
  }
  return runtimes.front()->settings();
}

std::optional<LiveOptions> live_options(const MeasureRequest& it, std::size_t runs) {
  if (!it.live) {
    if ((it.jsonl + it.prometheus + it.name + it.interval).empty()) return {};
    throw UsageError("--jsonl, --prometheus, --interval and --name need --live");
  }
  LiveOptions live;
  std::tie(live.json_lines, live.prometheus, live.name) =
      std::tie(it.jsonl, it.prometheus, it.name);
  if (runs > 1) throw UsageError("--live watches one run, so it takes neither --runs nor --vary");
  if (!it.interval.empty()) live.interval_seconds = parse_seconds(it.interval);
  if (live.interval_seconds < 0.1 || live.interval_seconds > 86'400)
    throw UsageError("--interval must be from 100ms to a day");
  if (live.name.size() > 1000) throw UsageError("--name must be at most 1000 bytes long");
  if (!live.prometheus.empty() && !live.prometheus.ends_with(".prom")) {
    throw UsageError("--prometheus {}: node_exporter reads only names that end in .prom",
                     live.prometheus);
  }
  for (const std::string& path : {live.json_lines, live.prometheus}) {
    if (!path.empty() && !std::filesystem::exists(path)) check_writable(path);
  }
  return live;
}

Results deliver_points(const std::vector<Result>& points, const std::string& output) {
  Results reply;
  for (const Result& point : points) {
    add_new(reply.warnings, point.warnings);
    reply.results.push_back(prediction_of(point));
  }
  describe(reply, points);
  if (!output.empty()) write_file(output, reply.json());
  return reply;
}

}  // namespace

void relay_signals() { record::start_relaying_signals(); }

Recorded record(const RecordRequest& it, const Listener& listener) {
  const record::Target target = target_of(it.program);
  FileGuard guard;
  guard.runs(it.program).writes("-o", it.output);
  for (std::size_t i = 1; i < record::most_files && !target.processes.empty(); ++i)
    guard.may_write("a later process's trace", record::trace_path(it.output, i));
  guard.check();
  const record::Recording recording = record::record_command(
      target, guest_libraries(), companion_for, it.output,
      target.processes.empty() ? record::Files::one : record::Files::one_each,
      [&](const record::RecordedTrace& trace) { announce(trace, listener); });
  Recorded reply{{.status = recording.errors.empty() ? done : failed, .errors = recording.errors}};
  pass_on(recording.wait_status, reply);
  for (const record::RecordedTrace& trace : recording.traces) {
    if (std::filesystem::is_regular_file(trace.path)) reply.traces.push_back(trace.path);
    if (!listener.early) add_new(reply.warnings, trace.summary.ending.warnings);
  }
  if (const std::string cause = work_elsewhere(reply.traces, recording.others); !cause.empty())
    reply.warnings.push_back(warning::work_elsewhere(cause));
  if (!recording.traces.empty()) add_new(reply.warnings, recording.warnings);
  return reply;
}

Results measure(const MeasureRequest& it, const Listener& listener) {
  if (it.runs == 0 || it.runs > max_grid_points)
    throw UsageError("--runs must be from 1 to {}", max_grid_points);
  FileGuard()
      .runs(it.program)
      .writes("-o", it.output)
      .may_write("--jsonl", it.jsonl)
      .may_write("--prometheus", it.prometheus)
      .check();
  const std::vector<Settings> grid = parse_grid(settings_meant(it), it.set, it.vary);
  MeasureOptions options{checked_slices(it.slices), live_options(it, grid.size() * it.runs)};
  constexpr std::size_t most_in_turns = 32;  // they are in memory together
  if (it.program.in_turns && (grid.size() < 2 || grid.size() > most_in_turns))
    throw UsageError("--in-turns needs from 2 to {} settings: give --vary", most_in_turns);
  record::Target target = target_of(it.program);
  target.is_repeated = grid.size() * it.runs > 1;
  bool is_delivered = false;
  if (listener.early && target.window && !target.ends_with_window()) {
    options.at_window_s_end = [&](const Result& result) {
      listener.early(deliver_points({result}, it.output));
      is_delivered = true;
    };
  }
  const auto [wait_status, points, error] = measure_grid(target, grid, it.runs, options);
  Results reply = points.empty() || is_delivered ? Results{} : deliver_points(points, it.output);
  if (!error.empty()) {
    reply.status = failed;
    reply.errors = {(points.empty() ? "nothing was measured: " : "stopped early: ") + error};
  } else if (WIFEXITED(wait_status) && wait_status != 0) {
    reply.errors = {RunEnd{.status = WEXITSTATUS(wait_status)}.text()};
  }
  pass_on(wait_status, reply);
  return reply;
}

}  // namespace gcsim::commands

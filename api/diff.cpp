#include <deque>
#include <set>

#include "analysis/advice/grounds.hpp"
#include "analysis/inference/measured_scenario.hpp"
#include "analysis/report/contrast_report.hpp"
#include "analysis/results/result_json.hpp"
#include "analysis/results/scope.hpp"
#include "api/requests.hpp"
#include "runtimes/list.hpp"
#include "traces/record/recording.hpp"

namespace gcsim::commands {
namespace {

bool holds_traces(const std::string& path) {
  return std::filesystem::is_directory(path) || starts_like_a_trace(path);
}

namespace fs = std::filesystem;

std::set<fs::path> traces_in(const fs::path& folder) {
  std::set<fs::path> files;
  std::error_code unreadable;
  for (const fs::directory_entry& file : fs::directory_iterator(folder, unreadable)) {
    if (starts_like_a_trace(file)) files.insert(file);
  }
  return files;
}

// With --process, a recording goes on in NAME.2.EXT and so on. A file that an earlier one left
// there has another id.
std::vector<Trace> with_later_files(const fs::path& path) {
  std::vector files{open_trace(path)};
  const std::string id = files.front().summary().ending.recording;
  for (std::size_t i = 1; i < record::most_files && !id.empty(); ++i) {
    if (!starts_like_a_trace(record::trace_path(path, i))) continue;
    Trace it = open_trace(record::trace_path(path, i));
    if (it.summary().ending.recording == id) files.push_back(std::move(it));
  }
  return files;
}

// The files of each recording. In a folder, other files are passed over.
std::vector<std::vector<Trace>> files_of(const std::string& path) {
  if (fs::is_regular_file(path) && !starts_like_a_trace(path))
    throw Error("{}: not a gcsim trace. Give two traces, or two measurements", path);
  if (!fs::is_directory(path)) return {with_later_files(path)};
  std::vector<std::vector<Trace>> recordings;
  std::map<std::string, std::size_t> places;
  for (const fs::path& file : traces_in(path)) {
    Trace it = open_trace(file);
    const std::string id = it.summary().ending.recording;
    const std::size_t place =
        id.empty() ? recordings.size() : places.try_emplace(id, recordings.size()).first->second;
    (place == recordings.size() ? recordings.emplace_back() : recordings[place])
        .push_back(std::move(it));
  }
  if (recordings.empty()) throw Error("{}: there is no gcsim trace in this folder", path);
  return recordings;
}

std::deque<Workload> open_recordings(const std::string& path) {
  std::deque<Workload> all;
  for (const std::vector<Trace>& files : files_of(path)) {
    Workload& it = files.size() == 1 ? all.emplace_back(files.front()) : all.emplace_back(files);
    it.forget_timing();
    const TraceHeader& first = all.front().process(all.front().main()).header();
    const TraceHeader& own = it.process(it.main()).header();
    if (own.runtime != first.runtime || own.command != first.command) {
      throw Error("{} and {} are of different commands or runtimes. A folder holds one build's",
                  all.front().recording().path().string(), it.recording().path().string());
    }
  }
  return all;
}

// A run that fails early does less work, which is no gain.
void check_end(const std::string& path, RunEnd own, RunEnd other) {
  if (is_crash(own.signal_number) || (own.status != 0 && own.status != other.status))
    throw Error("{}: {}, so the two runs did not do the same work", path, own.text());
}

// Each process of a tree ends as the whole does. Each file of a recording has its own end.
std::vector<const Trace*> ends_of(const Workload& workload) {
  if (workload.recording().is_tree()) return {&workload.recording()};
  std::vector<const Trace*> all;
  for (std::size_t i = 0; i < workload.size(); ++i) all.push_back(&workload.process(i));
  return all;
}

// `totals` have only the GC time, at the shipped prices.
Result plain_run_of(const Workload& workload, Result totals) {
  Point files;
  for (const Trace* it : ends_of(workload)) files.parts.push_back(outline_of(*it));
  const Result whole = files.whole();
  totals.others = whole.others;
  totals.time.total_seconds = *totals.time.gc_seconds + *whole.time.total_seconds;
  return totals;
}

RunEnd worst_end(const Workload& workload) {
  const auto badness = [](const Trace* it) {
    const RunEnd end = it->summary().ending.end;
    return std::pair(is_crash(end.signal_number), end.status);
  };
  return std::ranges::max(ends_of(workload), {}, badness)->summary().ending.end;
}

std::vector<TracedBuild> builds_of(const std::deque<Workload>& recordings,
                                   const std::deque<Workload>& others, const DiffRequest& it) {
  std::vector<TracedBuild> builds;
  for (const Workload& own : recordings) {
    const Trace& trace = own.recording();
    for (const Workload& other : others) check_end(trace.path(), worst_end(own), worst_end(other));
    std::vector<fs::path> files;
    for (const Trace* file : ends_of(own)) files.push_back(file->path());
    if (!it.partial) check_holds_most_work(files);
    builds.push_back({own, scenario_of(it.setting, own.process(own.main()))});
  }
  return builds;
}

Contrast of_traces(const DiffRequest& it) {
  const std::deque<Workload> before = open_recordings(it.before);
  const std::deque<Workload> after = open_recordings(it.after);
  const std::vector<TracedBuild> second = builds_of(after, before, it);
  Contrast contrast = contrast_of(builds_of(before, after, it), second, it.libraries);
  contrast.scope = scope_line(plain_run_of(after.front(), contrast.after));
  return contrast;
}

Contrast of_measurements(const DiffRequest& it) {
  if (!it.setting.model.empty() || !it.setting.set.empty() || !it.libraries.empty())
    throw UsageError("--model, --set and --library are for traces");
  const auto load = [&](const std::string& path) {
    const std::vector<Result> results = load_results(path);
    if (results.size() != 1 || results[0].kind != Result::Kind::measured ||
        !results[0].time.gc_seconds)
      throw Error("{}: expected a trace, or what gcsim measure wrote for one setting", path);
    if (const std::string cause = work_elsewhere(results[0]); !it.partial && !cause.empty())
      throw Error("{}: most of the work was not measured. {}", path, cause);
    return results[0];
  };
  const Result before = load(it.before);
  const Result after = load(it.after);
  check_end(it.after, after.end, before.end);
  check_end(it.before, before.end, after.end);
  if (has_elapsed_times(before) != has_elapsed_times(after)) {
    throw Error("{}: its GC time is elapsed, and the other's is CPU time. Give two of one kind",
                has_elapsed_times(before) ? it.before : it.after);
  }
  if (before.is_open_ended() || after.is_open_ended())
    throw Error("{}: {}", before.is_open_ended() ? it.before : it.after, unequal_work);
  Contrast contrast = contrast_of(before, after);
  contrast.scope = scope_line(after);
  return contrast;
}

}  // namespace

Difference diff(const DiffRequest& it, const Listener& /*listener*/) {
  const Figure limit = share_of(it.fail_above);
  if (!limit && !it.fail_above.empty())
    throw UsageError("--fail-above {}: expected a percentage such as 2", it.fail_above);
  FileGuard().reads({it.before, it.after}, {FileKind::trace, FileKind::measurement}).check();
  Contrast contrast =
      holds_traces(it.before) || holds_traces(it.after) ? of_traces(it) : of_measurements(it);
  if (&nearest_model(contrast.before.model).runtime() !=
      &nearest_model(contrast.after.model).runtime()) {
    throw Error("{} is of {}, and {} of {}", it.before, contrast.before.model, it.after,
                contrast.after.model);
  }
  if (limit && !contrast.refusal.empty()) throw Error("{}", contrast.refusal);
  Difference reply{{.warnings = contrast.warnings},
                   contrast.refusal.empty() ? contrast.change : Figure(),
                   contrast.noise};
  if (limit && contrast.is_worse_by(*limit)) {
    reply.status = threshold_missed;
    reply.errors = {
        fmt::format("{} is worse than {} by more than {:g}%", it.after, it.before, 100 * *limit)};
  }
  describe(reply, std::move(contrast));
  return reply;
}

}  // namespace gcsim::commands

#include "analysis/advice/grounds.hpp"

#include "analysis/inference/tree_prediction.hpp"
#include "analysis/results/point.hpp"
#include "analysis/results/scope.hpp"
#include "runtimes/list.hpp"
#include "traces/error.hpp"

namespace gcsim {

void check_is_whole(const TraceFile& trace, std::span<const Result> baseline) {
  const TraceEnding& ending = trace.summary().ending;
  const int usual_status = baseline.empty() ? 0 : baseline.front().end.status;
  std::string cause(cause_of_giving_up(ending));
  if (is_crash(ending.end.signal_number) ||
      (ending.end.status != 0 && ending.end.status != usual_status))
    cause = ending.end.text();
  if (cause.empty()) return;
  throw Error(
      "{}: it may hold only part of the run, since {}. Give --partial to tune what it holds{}",
      trace.path().string(), cause,
      ending.end.status != 0 ? ", or a --baseline that ends the same way" : "");
}

std::string work_elsewhere(const Result& result, std::vector<std::string> processes) {
  // Less may be no more than the start of a shell or a JVM's launcher.
  constexpr double start_up_seconds = 0.1;
  if (!result.cpu_share() || result.cpu_share() >= 0.5 ||
      result.others->total_seconds() < start_up_seconds)
    return "";
  if (processes.empty()) processes = processes_of({&result, 1});
  const auto busiest = std::ranges::max_element(result.others->cpu_seconds, {},
                                                [](const auto& it) { return it.second; });
  const auto did_fork = [&](const std::string& it) {
    return busiest->first.starts_with(forks_of + it);
  };
  const std::string scope = describe_scope(result, processes);
  if (std::ranges::none_of(processes, did_fork))
    return scope + " Give --process for an OCaml or Java program, to ask about that alone";
  return scope +
         " Forks are recorded only if Unix.fork makes them, and if they are few and do some work" +
         (result.others->only_its_own ? ". Without --process, they go into the same file" : "");
}

Result outline_of(const TraceFile& trace) {
  Result it;
  it.command = trace.header().command;
  it.others = trace.summary().ending.others;
  it.time.total_seconds = std::max(trace.summary().ending.mutator_seconds.value_or(0), 1e-6);
  return it;
}

// Recording slows a program, so only a replay tells its own time. The mutator's mostly settles it.
std::string work_elsewhere(std::span<const std::filesystem::path> traces,
                           const std::optional<OtherProcesses>& others) {
  Point point;
  std::vector<std::string> names;
  for (const std::filesystem::path& path : traces) {
    const TraceFile trace(path);
    point.parts.push_back(outline_of(trace));
    for (const TraceFile& it : trace.members()) {
      if (trace.is_tree() && !it.header().command.empty())
        add_new(names, {it.header().command.front()});
    }
  }
  const auto judge = [&] {
    Result whole = point.whole();
    if (others) whole.others = others;
    add_new(names, processes_of(point.parts));
    return work_elsewhere(whole, names);
  };
  if (traces.empty() || judge().empty()) return "";
  for (std::size_t i = 0; i < traces.size(); ++i) {
    const Trace trace = open_trace(traces[i]);
    try {
      point.parts[i].time = price_tree(Workload(trace, Workload::a_sample),
                                       {default_profile(), false}, {&trace.model()})
                                .time;
    } catch (const Error&) {
      continue;  // at settings that no model follows, the mutator's time must do
    }
  }
  return judge();
}

void check_holds_most_work(std::span<const std::filesystem::path> traces) {
  if (const std::string cause = work_elsewhere(traces); !cause.empty())
    throw Error("{}: most of the work was not recorded. {}", traces.front().string(), cause);
}

void check_pauses_are_known(const Result& current, const Goal& goal) {
  if (goal.is_about_pauses() && current.misses_its_pauses())
    throw Error("{}, and a --load if it has none", warning::no_collection().text);
}

void check_peak_is_known(Subject& subject, const Goal& goal) {
  const auto leaks = [](ExactEngine& it) {
    return it.current_outcome().statistics.live_data_grows;
  };
  if (!goal.memory_bytes || std::ranges::none_of(subject.processes(), leaks)) return;
  throw Error(
      "the program's live data grew throughout the window, so no setting can be said to keep a "
      "limit "
      "on memory. Give a longer --after, or look for a leak with gcsim sites");
}

}  // namespace gcsim

#include <charconv>
#include <deque>
#include <set>

#include "analysis/compare/measured_scenario.hpp"
#include "analysis/diff/contrast.hpp"
#include "analysis/report/result_json.hpp"
#include "analysis/report/scope.hpp"
#include "analysis/sweep/grounds.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "runtimes/list.hpp"

namespace gcsim::cli {
namespace {

bool holds_traces(const std::string& path) {
  return std::filesystem::is_directory(path) || starts_like_a_trace(path);
}

// In a folder, other files are passed over.
std::deque<Trace> open_recordings(const std::string& path) {
  namespace fs = std::filesystem;
  std::set<fs::path> files;
  if (fs::is_directory(path)) {
    for (const fs::directory_entry& file : fs::directory_iterator(path)) {
      if (starts_like_a_trace(file)) files.insert(file);
    }
    if (files.empty()) throw Error("{}: there is no gcsim trace in this folder", path);
  } else if (fs::is_regular_file(path) && !starts_like_a_trace(path)) {
    throw Error("{}: not a gcsim trace. Give two traces, or two measurements", path);
  } else {
    files.insert(path);
  }
  std::deque<Trace> traces;
  for (const fs::path& file : files) {
    traces.push_back(open_trace(file));
    traces.back().forget_timing();
    const TraceHeader& first = traces.front().header();
    const TraceHeader& own = traces.back().header();
    if (own.runtime != first.runtime || own.command != first.command) {
      throw Error("{} and {} are of different commands or runtimes. A folder holds one build's",
                  traces.front().path().string(), file.string());
    }
  }
  return traces;
}

// A run that fails early does less work, which is no gain.
void check_end(const std::string& path, RunEnd own, RunEnd other) {
  if (is_crash(own.signal_number) || (own.status != 0 && own.status != other.status))
    throw Error("{}: {}, so the two runs did not do the same work", path, own.text());
}

// `totals` have only the GC time, at the shipped prices.
Result plain_run_of(const TraceFile& trace, Result totals) {
  totals.others = trace.summary().ending.others;
  totals.time.total_seconds =
      *totals.time.gc_seconds + trace.summary().ending.mutator_seconds.value_or(0);
  return totals;
}

class Diff final : public Command {
 public:
  Description describe() override {
    return {
        "diff",
        "Tell whether a change made the GC work better or worse, and at which lines",
        "gcsim diff before.bin after.bin --fail-above 2",
        {{"before", &before_, "A trace, a folder of traces of one build, or a measurement",
          Role::input, required},
         {"after", &after_, "Another of the same kind", Role::input, required},
         {"--fail-above", &threshold_, "Exit with 3 if the second is worse by more, in percent"},
         {"--model", &model_, "For traces: the collector (default: each recorded run's)"},
         {"--set", &settings_, "For traces: settings, which win over the program's own"},
         {"--library", &libraries_,
          "For traces: charge functions whose names start so to their callers. Repeatable"},
         {"--partial", &partial_, "Answer even if other processes did most of the work"},
         {"--json", &json_, "Print JSON"}}};
  }

  int run() override {
    const Figure limit = threshold();
    const bool are_traces = holds_traces(before_) || holds_traces(after_);
    const Contrast contrast = are_traces ? of_traces() : of_measurements();
    if (&nearest_model(contrast.before.model).runtime() !=
        &nearest_model(contrast.after.model).runtime()) {
      throw Error("{} is of {}, and {} of {}", before_, contrast.before.model, after_,
                  contrast.after.model);
    }
    if (limit && !contrast.refusal.empty()) throw Error("{}", contrast.refusal);
    print(json_ ? pretty(to_json(contrast)) : report(contrast));
    warn(contrast.warnings);
    if (!limit || !contrast.is_worse_by(*limit)) return done;
    say(fmt::format("{} is worse than {} by more than {:g}%", after_, before_, 100 * *limit));
    return threshold_missed;
  }

 private:
  [[nodiscard]] Figure threshold() const {
    if (threshold_.empty()) return {};
    const char* end = threshold_.data() + threshold_.size() - threshold_.ends_with('%');
    double percent = -1;
    if (std::from_chars(threshold_.data(), end, percent).ptr != end ||
        !(percent >= 0 && percent < 1e9))
      throw UsageError("--fail-above {}: expected a percentage such as 2", threshold_);
    return percent / 100;
  }

  [[nodiscard]] Contrast of_traces() const {
    const std::deque<Trace> before = open_recordings(before_);
    const std::deque<Trace> after = open_recordings(after_);
    const std::vector<TracedBuild> second = builds_of(after, before);
    Contrast contrast = contrast_of(builds_of(before, after), second, libraries_);
    contrast.scope = scope_line(plain_run_of(TraceFile(after.front().path()), contrast.after));
    return contrast;
  }

  [[nodiscard]] std::vector<TracedBuild> builds_of(const std::deque<Trace>& traces,
                                                   const std::deque<Trace>& others) const {
    std::vector<TracedBuild> builds;
    for (const Trace& trace : traces) {
      for (const Trace& other : others)
        check_end(trace.path(), trace.summary().ending.end, other.summary().ending.end);
      if (!partial_) check_holds_most_work(std::array{trace.path()});
      const Model& model = chosen_model(trace, model_);
      builds.push_back({trace, {&model, parse_settings(model.settings, settings_)}});
    }
    return builds;
  }

  [[nodiscard]] Contrast of_measurements() const {
    if (!model_.empty() || !settings_.empty() || !libraries_.empty())
      throw UsageError("--model, --set and --library are for traces");
    const auto load = [&](const std::string& path) {
      const std::vector<Result> results = load_results(path);
      if (results.size() != 1 || results[0].kind != Result::Kind::measured ||
          !results[0].time.gc_seconds)
        throw Error("{}: expected a trace, or what gcsim measure wrote for one setting", path);
      if (const std::string cause = work_elsewhere(results[0]); !partial_ && !cause.empty())
        throw Error("{}: most of the work was not measured. {}", path, cause);
      return results[0];
    };
    const Result before = load(before_);
    const Result after = load(after_);
    check_end(after_, after.end, before.end);
    check_end(before_, before.end, after.end);
    if (has_elapsed_times(before) != has_elapsed_times(after)) {
      throw Error("{}: its GC time is elapsed, and the other's is CPU time. Give two of one kind",
                  has_elapsed_times(before) ? before_ : after_);
    }
    if (before.is_open_ended() || after.is_open_ended())
      throw Error("{}: {}", before.is_open_ended() ? before_ : after_, unequal_work);
    Contrast contrast = contrast_of(before, after);
    contrast.scope = scope_line(after);
    return contrast;
  }

  std::string before_, after_;
  std::string threshold_;
  std::string model_;
  std::vector<std::string> settings_;
  std::vector<std::string> libraries_;
  bool partial_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> diff_command() { return std::make_unique<Diff>(); }

}  // namespace gcsim::cli

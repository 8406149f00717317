#include "analysis/tune/runner.hpp"

#include <sys/wait.h>

#include <boost/algorithm/string/replace.hpp>
#include <cmath>

#include "analysis/results/format.hpp"
#include "analysis/results/point.hpp"
#include "analysis/results/scope.hpp"
#include "runtimes/list.hpp"
#include "traces/error.hpp"
#include "traces/record/recording.hpp"
#include "traces/record/signal_relay.hpp"
#include "traces/record/turns.hpp"
#include "traces/tree/tree_writer.hpp"

namespace gcsim {
namespace {

constexpr const char* how_to_repeat =
    "Each run must do the same work. Give --before a step that undoes the last one, such as "
    "--before 'dune clean'";

constexpr const char* current_label = "the current settings";

void scale_cpu_times(Result& run, double factor) {
  for (const FigureSpec& spec : figure_specs()) {
    if (spec.measure == Measure::seconds && spec.combining == Combining::sum)
      scale_figures({&spec.of(run)}, factor);
  }
  for (auto& [name, seconds] : run.others->cpu_seconds) seconds *= factor;
}

// Absent unless it writes so much that a line of its log could not matter.
Figure allocation_per_output(const Result& run) {
  constexpr double least_output = 16 << 10;
  if (!run.bytes_per_second() || run.window->written_per_second < least_output) return {};
  return *run.bytes_per_second() / run.window->written_per_second;
}

void check_for_stop() {
  if (record::stop_request() != 0) throw StopRequested{};
}

// A shell reports a signal as a status.
bool has_crashed(int wait_status) {
  return is_crash(WIFSIGNALED(wait_status) ? WTERMSIG(wait_status)
                                           : WEXITSTATUS(wait_status) - 128);
}

std::string failure_text(int wait_status) {
  return WIFSIGNALED(wait_status) ? fmt::format("was killed by signal {}", WTERMSIG(wait_status))
                                  : fmt::format("failed with status {}", WEXITSTATUS(wait_status));
}

void prepare(const std::string& script, std::optional<record::ProcessTree>& tree) {
  using namespace std::chrono_literals;
  record::SignalRelay relay;
  tree.emplace(record::TreePlan{.command = {"sh", "-c", script},
                                .streams = record::Streams{}.aside(),
                                .ending_signal = SIGTERM});
  relay.aim_at(tree->command());
  while (!tree->status(10ms)) check_for_stop();
  check_for_stop();
  if (tree->status() != 0) throw Error("the command of --before {}", failure_text(*tree->status()));
}

std::vector<std::vector<std::string>> commands_of(const Job& job) {
  if (job.inputs.empty()) return {job.target.command};
  const auto has_place = [](const std::string& word) { return word.find("{}") != word.npos; };
  if (std::ranges::none_of(job.target.command, has_place))
    throw UsageError("--input stands for {{}} in the command, which has none");
  std::vector<std::vector<std::string>> all;
  for (const std::string& input : job.inputs) {
    for (std::string& word : all.emplace_back(job.target.command))
      boost::replace_all(word, "{}", input);
  }
  return all;
}

// The inputs follow each other, so their times add up and their memory is the largest.
void add_input(std::optional<MeasuredRun>& sum, MeasuredRun run) {
  if (sum && (!sum->result || sum->wait_status != 0)) return;
  if (sum && run.result) {
    const double most = std::max(sum->result->command_bytes(), run.result->command_bytes());
    Result& whole = *run.result = Point{{*sum->result, *run.result}}.whole();
    whole.memory.extra_bytes = most - whole.memory.peak_resident_bytes.value_or(0);
  }
  sum = std::move(run);
}

}  // namespace

Runner::Runner(Job job, Reporter report)
    : job_(std::move(job)),
      commands_(commands_of(job_)),
      report_(std::move(report)),
      input_(commands_.front()) {
  job_.target.is_repeated = true;
  report_(fmt::format("the command will run up to {} times, and only its first output is shown",
                      job_.runs));
}

void Runner::announce(const std::string& work, double runs) const {
  const double seconds = std::ceil((runs + static_cast<double>(left())) * run_time_.count());
  report_(work + (seconds == 0    ? ""
                  : seconds < 120 ? fmt::format(" (about {:.0f} s left)", seconds)
                                  : fmt::format(" (about {:.0f} min left)", seconds / 60)));
}

std::vector<Runner::Digests> Runner::run(std::span<const std::string> labels, const Start& start) {
  check_for_stop();
  const std::size_t first = done_;
  for (const std::string& label : labels) {
    announce(fmt::format("run {} of {}: {}", done_ + 1, job_.runs, label), 0);
    ++done_;
  }
  // What it leaves running, such as a database, is there for these runs.
  std::optional<record::ProcessTree> before;
  if (!job_.before.empty()) prepare(job_.before, before);
  std::vector<Digests> outputs(labels.size());
  record::Turns::take_if(
      labels.size() > 1, labels.size(), [&](std::size_t i, record::Turns* turns) {
        record::OutputDigest output(first + i == 0, guest_libraries());
        for (const std::vector<std::string>& command : commands_) {
          const record::RepeatedInput::Feed feed(input_, turns == nullptr);
          record::Target target = job_.target;
          target.command = command;
          target.turns = turns;
          target.streams = {feed.descriptor(), output.descriptor(),
                            first + i > 0 ? record::Streams::nothing : STDERR_FILENO};
          start(i, std::move(target));
        }
        outputs[i] = output.finish();
      });
  input_.check();
  return outputs;
}

std::string Runner::record(const std::filesystem::path& path) {
  record::Recording recording;
  std::vector<TraceFile> traces;
  std::string input;
  run(std::array<std::string, 1>{"recording"}, [&](std::size_t, const record::Target& target) {
    if (!recording.errors.empty() || recording.wait_status != 0) return;
    if (!job_.inputs.empty()) input = " on " + job_.inputs[traces.size()];
    const std::filesystem::path own =
        commands_.size() == 1 ? path : record::trace_path(path, traces.size() + 1);
    recording = record::record_command(target, guest_libraries(), companion_for, own);
    if (recording.errors.empty()) traces.emplace_back(own);
  });
  if (!recording.errors.empty()) {
    check_for_stop();
    if (recording.found_nothing && recording.wait_status == 0) return recording.errors.front();
    if (recording.found_nothing)
      throw Error("the command {}{}. Also, {}", failure_text(recording.wait_status), input,
                  recording.errors.front());
    throw Error("{}", recording.errors.front());
  }
  for (const TraceFile& trace : traces) {
    const TraceEnding& ending = trace.summary().ending;
    if (const std::string_view cause = cause_of_giving_up(ending); !cause.empty())
      throw Error("{}", warning::incomplete_trace(cause).text);
    if (ending.end.cause >= RunEnd::signal && !has_crashed(recording.wait_status))
      usual_status_ = recording.wait_status;
    is_open_ended_ |= ending.window || ending.end.cause != RunEnd::exit;
    recorded_bytes_ = recorded_bytes_.value_or(0) + trace.summary().allocated().real();
  }
  if (recording.wait_status != usual_status_ && record::stop_request() == 0) {
    throw Error("the command {}{}. If that is its usual end, tune sh -c 'COMMAND || true'",
                failure_text(recording.wait_status), input);
  }
  if (commands_.size() > 1) join_recordings(path, traces);
  return "";
}

FilePart Runner::errors_with(const std::string& variable) {
  OutputFile errors;
  FilePart written = errors.so_far();
  written.size.reset();
  run(std::array<std::string, 1>{"the runtime's statistics"},
      [&](std::size_t, record::Target target) {
        target.variable = variable;
        target.streams.error = errors.descriptor();
        run_plainly(target);
      });
  check_for_stop();
  return written;
}

void Runner::run_unwatched() {
  is_watched_ = false;
  recorded_bytes_.reset();
}

// Only a line of source has to be stood in for, by settings that are forced from within.
std::vector<Runner::Run> Runner::measure(const std::vector<PasteLines>& lines,
                                         const std::vector<std::string>& labels) {
  const Clock::time_point began = Clock::now();
  std::vector<std::optional<MeasuredRun>> measured(lines.size());
  const std::vector<Digests> outputs = run(labels, [&](std::size_t i, record::Target target) {
    target.variable = lines[i].variable.empty() ? lines[i].environment : lines[i].variable;
    target.flags = lines[i].runtime_flags;
    add_input(measured[i], is_watched_
                               ? measure_once(target, lines[i].in_source, {.every_process = true})
                               : run_plainly(target));
  });
  run_time_ = (Clock::now() - began) / lines.size();
  check_for_stop();
  std::vector<Run> runs;
  for (std::size_t i = 0; i < lines.size(); ++i)
    runs.push_back(judged(std::move(*measured[i]), outputs[i]));
  return runs;
}

Runner::Run Runner::judged(MeasuredRun measured, Digests digests) {
  if (usual_outputs_.empty() && measured.result) {
    const Result& it = *measured.result;
    has_several_processes_ = is_watched_ ? !it.watched.empty() : it.tree.processes > 1.0;
  }
  const std::uint64_t output = has_several_processes_ ? digests.of_lines : digests.in_order;
  if (measured.wait_status != 0 && measured.wait_status != usual_status_)
    return {{}, failure_text(measured.wait_status), output};
  if (!measured.result) return {{}, "could not be measured: " + measured.error, output};
  if (measured.result->others->still_working) {
    throw Error("the command left processes that kept working, so its cost is not known. {}",
                describe_scope(*measured.result));
  }
  is_open_ended_ |= measured.result->is_open_ended() && !recorded_bytes_;
  return {std::move(measured.result), "", output};
}

// A collector without a model may have larger objects, as ZGC has. Its allocation then overstates
// its work, and what the server writes tells by how much.
void Runner::count_as_first_run(Result& run) {
  const Figure own = allocation_per_output(run);
  if (first_model_.empty())
    std::tie(first_model_, first_allocation_per_output_) = std::tie(run.model, own);
  if (run.model == first_model_ ||
      (model_of_measured(run.model) != nullptr && model_of_measured(first_model_) != nullptr))
    return;
  if (own && first_allocation_per_output_) {
    *run.counts.allocated_bytes *= *first_allocation_per_output_ / *own;
  } else {
    work_may_differ_ = true;
  }
}

Result Runner::on_recorded_work(Result run) {
  if (!recorded_bytes_) return run;
  if (is_open_ended_) {
    count_as_first_run(run);
    return on_equal_work(std::move(run), *recorded_bytes_);
  }
  const double allocated = run.counts.allocated_bytes.value_or(*recorded_bytes_);
  constexpr double start_up = 1 << 20;
  // Without compressed references, an object takes up to twice as much.
  const double doublings = model_of_measured(run.model) == nullptr ? 1 : 0.5;
  if (std::abs(std::log2((allocated + start_up) / (*recorded_bytes_ + start_up))) > doublings) {
    throw Error("the command allocated {} when it was recorded, and now {}. {}",
                format_bytes(*recorded_bytes_), format_bytes(allocated), how_to_repeat);
  }
  return run;
}

Result Runner::measure_current() { return as_current(measure({{}}, {current_label}).front()); }

Result Runner::as_current(Run run) {
  if (!run.result && done_ == 1) throw Error("the command {}", run.failure);
  if (!run.result) {
    throw Error("run again at its current settings, the command {}. {}", run.failure,
                how_to_repeat);
  }
  usual_outputs_.insert(run.output);
  if (job_.target.in_turns) check_can_take_turns(*run.result);
  first_seconds_ = first_seconds_.value_or(run.result->command_seconds());
  return on_recorded_work(std::move(*run.result));
}

// The command may go wrong by now whatever its settings, or print something new each time.
Evaluation Runner::attempt(const PasteLines& lines, const std::string& label) {
  const bool is_paired = job_.target.in_turns;
  std::vector<Run> runs =
      is_paired ? measure({{}, lines}, {current_label, label}) : measure({lines}, {label});
  Run& run = runs.back();
  const auto fault = [&]() -> std::string {
    if (!run.result) return run.failure;
    return checks_output() && !usual_outputs_.contains(run.output) ? "printed something else" : "";
  };
  Evaluation attempt;
  if (is_paired) {
    // The pair met the same machine, so their ratio carries over to the speed of the first run.
    Result& control = attempt.control.emplace(as_current(runs.front()));
    const double pace = *first_seconds_ / std::max(control.command_seconds(), 1e-9);
    scale_cpu_times(control, pace);
    if (run.result) scale_cpu_times(*run.result, pace);
  } else if (!fault().empty() && left() > 0) {
    attempt.control = measure_current();
  } else if (!run.result) {
    throw Error("in its last run, with {}, the command {}. Give more --runs to find out why", label,
                run.failure);
  }
  if (fault().empty()) {
    attempt.result = on_recorded_work(std::move(*run.result));
  } else {
    report_(fmt::format("with {} the command {}, so that is left out", label, fault()));
    left_out_.push_back(
        fmt::format("With {} the command {}.{}", label, fault(),
                    run.result && left_out_.empty() ? " To allow that, give --any-output." : ""));
  }
  return attempt;
}

// How much a run that ends by the clock prints depends on its speed.
bool Runner::checks_output() const {
  return !job_.any_output && !is_open_ended_ && usual_outputs_.size() == 1;
}

Warnings Runner::warnings() const {
  Warnings all;
  if (work_may_differ_) all.push_back(warning::work_by_allocation());
  if (job_.any_output || checks_output() || usual_outputs_ == std::set<std::uint64_t>{0})
    return all;
  all.push_back(warning::output_unchecked(is_open_ended_
                                              ? "the runs end by the clock"
                                              : "it differs between runs at the current settings"));
  return all;
}

}  // namespace gcsim

#include "analysis/tune/runner.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <cmath>

#include "analysis/report/format.hpp"
#include "runtimes/list.hpp"
#include "traces/error.hpp"
#include "traces/record/recording.hpp"
#include "traces/record/signal_relay.hpp"

namespace gcsim {
namespace {

constexpr const char* how_to_repeat =
    "Each run must do the same work. Give --before a step that undoes the last one, such as "
    "--before 'dune clean', and take input from a file, not from a pipe";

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

}  // namespace

Runner::Runner(Job job, Reporter report)
    : job_(std::move(job)),
      report_(std::move(report)),
      input_start_(lseek(STDIN_FILENO, 0, SEEK_CUR)) {
  report_(fmt::format("the command will run up to {} times, and only its first output is shown",
                      job_.runs));
}

void Runner::announce(const std::string& work, double runs) const {
  const double seconds = std::ceil((runs + static_cast<double>(left())) * run_time_.count());
  report_(work + (seconds == 0    ? ""
                  : seconds < 120 ? fmt::format(" (about {:.0f} s left)", seconds)
                                  : fmt::format(" (about {:.0f} min left)", seconds / 60)));
}

void Runner::begin_run(const std::string& label) {
  check_for_stop();
  announce(fmt::format("run {} of {}: {}", done_ + 1, job_.runs, label), 0);
  began_ = Clock::now();
  if (!job_.before.empty()) {
    const int status =
        record::run_plainly({{"sh", "-c", job_.before}, {}, record::Output::to_stderr});
    check_for_stop();
    if (status != 0) throw Error("the command of --before {}", failure_text(status));
  }
  if (input_start_ >= 0) lseek(STDIN_FILENO, input_start_, SEEK_SET);
  job_.target.output = done_++ == 0 ? record::Output::to_stderr : record::Output::nowhere;
}

std::vector<std::filesystem::path> Runner::record(const std::filesystem::path& path) {
  begin_run("recording");
  const record::Recording recording =
      record::record_command(job_.target, guest_libraries(), companion_for, path);
  if (!recording.errors.empty()) {
    check_for_stop();
    throw Error("{}", recording.errors.front());
  }
  std::vector<std::filesystem::path> paths;
  for (const record::RecordedTrace& trace : recording.traces) {
    const TraceEnding& ending = trace.summary.ending;
    if (const std::string_view cause = cause_of_giving_up(ending); !cause.empty())
      throw Error("{}{}", incomplete_trace, cause);
    if (ending.end.cause >= RunEnd::signal && !has_crashed(recording.wait_status))
      usual_status_ = recording.wait_status;
    is_open_ended_ |= ending.window || ending.end.cause != RunEnd::exit;
    recorded_bytes_ += trace.summary.allocated().real();
    paths.push_back(trace.path);
  }
  if (recording.wait_status != usual_status_ && record::stop_request() == 0) {
    throw Error("the command {}. If that is its usual end, tune sh -c 'COMMAND || true'",
                failure_text(recording.wait_status));
  }
  return paths;
}

std::optional<Result> Runner::measure(const PasteLines& lines, const std::string& label) {
  begin_run(label);
  MeasuredRun run = measure_with(job_.target, lines);
  run_time_ = Clock::now() - began_;
  check_for_stop();
  if (run.wait_status != 0 && run.wait_status != usual_status_) {
    if (lines.empty())
      throw Error("run again, the command {}. {}", failure_text(run.wait_status), how_to_repeat);
    report_(fmt::format("with {} the command {}, so that is left out", label,
                        failure_text(run.wait_status)));
    return {};
  }
  if (!run.result && job_.target.window && !lines.empty()) {
    report_(fmt::format("{} is left out: {}", label, run.error));
    return {};
  }
  if (!run.result)
    throw Error("run again, it could not be measured: {}. {}", run.error, how_to_repeat);
  if (is_open_ended_) return on_equal_work(std::move(*run.result), recorded_bytes_);
  const double allocated = run.result->counts.allocated_bytes.value_or(recorded_bytes_);
  constexpr double start_up = 1 << 20;
  if (std::abs(std::log2((allocated + start_up) / (recorded_bytes_ + start_up))) > 0.5) {
    throw Error("the command allocated {} when it was recorded, and now {}. {}",
                format_bytes(recorded_bytes_), format_bytes(allocated), how_to_repeat);
  }
  return std::move(run.result);
}

}  // namespace gcsim

#include <fmt/core.h>

#include "analysis/report/format.hpp"
#include "analysis/sweep/grounds.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/window_flags.hpp"
#include "runtimes/list.hpp"
#include "traces/record/recording.hpp"

namespace gcsim::cli {
namespace {

void announce(const record::RecordedTrace& trace) {
  const TraceEnding& ending = trace.summary.ending;
  say(fmt::format(
      "wrote {} ({}): {} allocated {} on {}{}", trace.path.string(),
      format_bytes(trace.file_size.real()), trace.header.command.at(0),
      format_bytes(trace.summary.allocated().real()), trace.header.runtime,
      ending.window ? fmt::format(" in a window of {:.1f} s", ending.window->seconds) : ""));
  warn(ending.warnings);
  if (!trace.notice.empty()) say(trace.notice);
}

class Record final : public Command {
 public:
  Description describe() override {
    return {"record", "Run a native OCaml or Java program once and write its trace",
            "gcsim record -o trace.bin -- ocamlopt.opt -c big.ml",
            window_.with(
                {{"-o,--output", &output_, "The trace to write (default: trace.bin)", Role::output},
                 {"--process", &target_.processes,
                  "Record every process of this executable, not just the first suitable one. "
                  "Repeatable"},
                 arguments_.option(),
                 {"command", &target_.command, "The command, after --", Role::command, required}})};
  }

  void add_implied_files(FileGuard& guard) override {
    for (std::size_t i = 1; i < record::max_processes && !target_.processes.empty(); ++i)
      guard.writes("a later process's trace", record::trace_path(output_, i));
  }

  int run() override {
    target_.arguments = arguments_.choice();
    target_.window = window_.window();
    const record::Recording recording =
        record::record_command(target_, guest_libraries(), companion_for, output_, announce);
    for (const std::string& error : recording.errors) say(error);
    std::vector<std::filesystem::path> paths;
    for (const record::RecordedTrace& it : recording.traces) {
      if (std::filesystem::is_regular_file(it.path)) paths.push_back(it.path);
    }
    if (const std::string cause = work_elsewhere(paths, recording.others); !cause.empty())
      warn({warning::work_elsewhere(cause)});
    if (recording.wait_status != 0) record::exit_like(recording.wait_status);
    return recording.errors.empty() ? done : failed;
  }

 private:
  std::string output_ = "trace.bin";
  KeepArgumentsFlag arguments_;
  record::Target target_;
  WindowFlags window_;
};

}  // namespace

std::unique_ptr<Command> record_command() { return std::make_unique<Record>(); }

}  // namespace gcsim::cli

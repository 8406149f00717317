#include "analysis/tune/tune.hpp"

#include <sys/wait.h>

#include "cli/answer_flags.hpp"
#include "cli/console.hpp"
#include "cli/goal_flags.hpp"
#include "cli/window_flags.hpp"
#include "traces/record/signal_relay.hpp"

namespace gcsim::cli {
namespace {

class Tune final : public Command {
 public:
  Description describe() override {
    return {"tune", "Run a program a few times, and print the best settings for it, measured",
            "gcsim tune --max-memory 150MiB -- ocamlopt.opt -c big.ml",
            answer_.with_outputs(goal_.with(window_.with(
                {{"--runs", &runs_, "The most times to run the command, from 5 (default: 11)"},
                 {"--process", &job_.target.processes,
                  "Tune every process of this executable, as one workload. Repeatable"},
                 {"--before", &job_.before,
                  "A shell command to run before each run, such as 'dune clean'", Role::script},
                 {"--any-output", &job_.any_output, "Do not compare what the runs print"},
                 arguments_.option(),
                 {"command", &job_.target.command, "The command, after --", Role::command,
                  required}})))};
  }

  void add_implied_files(FileGuard& guard) override {
    guard.reads("the saved profile", user_profile_path());
  }

  int run() override {
    if (runs_ < least_tuning_runs || runs_ > 100)
      throw UsageError("--runs must be from {} to 100", least_tuning_runs);
    job_.runs = runs_;
    job_.target.arguments = arguments_.choice();
    const Goal goal = goal_.goal();
    answer_.check();
    job_.target.window = window_.window();
    try {
      const int status = answer_.deliver(tune(job_, goal, {choose_profile({})}, say));
      if (record::stop_request() == 0) return status;
    } catch (const StopRequested&) {
      say("nothing was recorded by then");
    }
    record::exit_like(W_EXITCODE(0, record::stop_request()));
  }

 private:
  Job job_;
  std::uint64_t runs_ = job_.runs;
  KeepArgumentsFlag arguments_;
  GoalFlags goal_;
  AnswerFlags answer_;
  WindowFlags window_;
};

}  // namespace

std::unique_ptr<Command> tune_command() { return std::make_unique<Tune>(); }

}  // namespace gcsim::cli

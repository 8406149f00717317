#include <sys/wait.h>

#include <boost/algorithm/string.hpp>

#include "analysis/sweep/shards.hpp"
#include "analysis/tune/verify.hpp"
#include "cli/answer_flags.hpp"
#include "cli/console.hpp"
#include "cli/goal_flags.hpp"
#include "cli/prediction_flags.hpp"
#include "cli/window_flags.hpp"
#include "traces/error.hpp"
#include "traces/record/signal_relay.hpp"

namespace gcsim::cli {
namespace {

class SweepCommand final : public Command {
 public:
  Description describe() override {
    return {
        "sweep", "Predict a grid of settings, and recommend one",
        "gcsim sweep trace.bin --vary s=32k..8M:25 --vary o=40,80,120 --max-memory 500MiB",
        answer_.with(prediction_.with(goal_.with(window_.with(
            {{"traces", &request_.traces, "One trace, or several to find a setting for all",
              Role::input, required},
             {"--vary", &request_.vary,
              "A setting and its values, as in o=40,80 or s=32k..8M:25. Repeatable"},
             {"--set", &request_.set, "Settings that stay fixed"},
             {"--model", &models_,
              "Collectors, with commas between (default: the recorded run's, or a JVM's three)"},
             {"--match", &request_.match,
              "Allow the memory that this collector takes at the recorded settings"},
             {"--exact", &request_.exact, "Replay every point in full"},
             {"--partial", &request_.partial,
              "Advise from a trace that ends early, lacks most of the work, or is of a run that "
              "failed"},
             {"--shard", &shard_,
              "Do part K/N only, for gcsim merge, or none (default: from a Slurm job array)"},
             {"--verify", &verify_,
              "Measure the command after -- at the current and the best settings"},
             {"--runs", &runs_, "Runs at each of those (default: 3)"},
             {"--any-output", &any_output_, "Do not compare what those runs print"},
             {"command", &target_.command, "", Role::command}}))))};
  }

  void add_implied_files(FileGuard& guard) override {
    prediction_.add_implied_files(guard);
    if (const std::optional<Shard> shard = chosen_shard(); shard && answer_.writes_default_file())
      guard.writes("the shard", shard_file_name(*shard));
  }

  int run() override {
    const std::optional<Shard> shard = chosen_shard();
    if (verify_ == target_.command.empty())
      throw UsageError("--verify and a command after -- go together");
    if (verify_ && shard) throw UsageError("--verify needs the whole sweep, and this is a shard");
    if (runs_ == 0 || runs_ > 1000) throw UsageError("--runs must be from 1 to 1000");
    target_.window = window_.window();
    if (target_.window && !verify_) throw UsageError("--after, --for and --load are for --verify");
    complete_request();
    answer_.check(shard.has_value());

    std::optional<ProgressBar> bar(std::in_place, "Sweeping");
    Sweep sweep(request_, answer_.effort(bar->callback()));
    std::vector<Point> points = sweep.evaluate(shard.value_or(Shard{}));
    if (shard) {
      bar.reset();
      answer_.deliver_shard(shard_document(sweep, *shard, points), shard_file_name(*shard));
      return done;
    }
    Answer answer(request_.traces, sweep.conclude(std::move(points)));
    bar.reset();
    const bool verified = !verify_ || !answer.advice || add_verification(answer);
    const int status = answer_.deliver(answer);
    return verified ? status : failed;
  }

 private:
  [[nodiscard]] std::optional<Shard> chosen_shard() const {
    if (shard_ == "none") return {};
    return shard_.empty() ? slurm_shard() : parse_shard(shard_);
  }

  void complete_request() {
    for (const std::string& list : models_) {
      std::vector<std::string> names;
      boost::split(names, list, [](char c) { return c == ','; });
      for (const std::string& name : names) request_.models.push_back(boost::trim_copy(name));
    }
    request_.goal = goal_.goal();
    request_.options = prediction_.options();
    request_.baselines = prediction_.baselines(request_.traces);
  }

  bool add_verification(Answer& answer) {
    const Model& model = *answer.results.grid[*answer.results.best].model;
    if (model.runtime().real() == nullptr) {
      say(fmt::format("cannot verify: no runtime that gcsim measures has {}", model.name));
      return false;
    }
    try {
      verify({target_, "", runs_, any_output_}, answer);
    } catch (const StopRequested&) {
      record::exit_like(W_EXITCODE(0, record::stop_request()));
    } catch (const Error& error) {
      say(fmt::format("cannot verify: {}", error.what()));
      return false;
    }
    if (request_.traces.size() == 1) {
      std::ranges::move(
          mismatches("the command", answer.measured.front(), TraceFile(request_.traces[0])),
          std::back_inserter(answer.warnings));
    }
    return true;
  }

  SweepRequest request_;
  std::vector<std::string> models_;
  std::string shard_;
  bool verify_ = false;
  bool any_output_ = false;
  std::uint64_t runs_ = 3;
  record::Target target_;
  GoalFlags goal_;
  PredictionFlags prediction_;
  AnswerFlags answer_;
  WindowFlags window_;
};

}  // namespace

std::unique_ptr<Command> sweep_command() { return std::make_unique<SweepCommand>(); }

}  // namespace gcsim::cli

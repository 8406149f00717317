#include "analysis/report.hpp"
#include "analysis/result_json.hpp"
#include "cli/console.hpp"
#include "cli/prediction_flags.hpp"

namespace gcsim::cli {
namespace {

class Replay final : public Command {
 public:
  Description describe() override {
    return {"replay", "Predict what the collector would cost at one setting",
            "gcsim replay trace.bin --set s=1M,o=200",
            flags_.with({{"trace", &trace_, "The trace", required},
                         {"--model", &model_, "The collector (default: the recorded run's)"},
                         {"--set", &settings_, "Settings, which win over the program's own"},
                         {"--json", &json_, "Print JSON"}})};
  }

  int run() override {
    const TraceFile trace(trace_);
    const Model& model = model_.empty() ? default_model(trace.header()) : find_model(model_);
    const Scenario scenario{&model, parse_settings(model.settings, settings_)};
    const Predictor predictor = flags_.predictor(trace);
    const Result result = predictor.predict(scenario, ProgressBar("Replaying").callback());
    print(json_ ? pretty(to_json(result)) : report(result));
    warn(result.warnings);
    return done;
  }

 private:
  std::string trace_;
  std::string model_;
  std::vector<std::string> settings_;
  bool json_ = false;
  PredictionFlags flags_;
};

}  // namespace

std::unique_ptr<Command> replay_command() { return std::make_unique<Replay>(); }

}  // namespace gcsim::cli

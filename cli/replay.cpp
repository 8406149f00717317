#include "analysis/report/mmtk_block.hpp"
#include "analysis/report/pictures/pages.hpp"
#include "analysis/report/report.hpp"
#include "analysis/report/result_json.hpp"
#include "cli/console.hpp"
#include "cli/file_flags.hpp"
#include "cli/prediction_flags.hpp"
#include "runtimes/list.hpp"

namespace gcsim::cli {
namespace {

class Replay final : public Command {
 public:
  Description describe() override {
    return {"replay", "Predict what the collector would cost at one setting",
            "gcsim replay trace.bin --set s=1M,o=200",
            flags_.with(files_.with(
                {{"trace", &trace_, "The trace", Role::input, required},
                 {"--model", &model_, "The collector (default: the recorded run's)"},
                 {"--set", &settings_, "Settings, which win over the program's own"},
                 {"--slices", &slices_, "Also show the cost in N equal slices of allocation"},
                 {"--timeline", &timeline_, "Also write every collection, for Perfetto to open",
                  Role::output},
                 {"--format", &format_,
                  "text (the default), json, or mmtk: Jikes RVM's statistics block"},
                 {"--json", &json_, "Print JSON"}}))};
  }

  void add_implied_files(FileGuard& guard) override { flags_.add_implied_files(guard); }

  int run() override {
    if (format_ != "text" && format_ != "json" && format_ != "mmtk")
      throw UsageError("--format {}: expected text, json or mmtk", format_);
    if (json_ && format_ == "mmtk") throw UsageError("--json and --format mmtk exclude each other");
    const Trace trace = open_trace(trace_);
    const Model& model = chosen_model(trace, model_);
    const Scenario scenario{&model, parse_settings(model.settings, settings_),
                            checked_slices(slices_)};
    files_.check();
    const Result result = predict(flags_.predictor(trace), scenario);
    files_.write({&result, 1}, [&] {
      return replay_page(result, sketch_,
                         take_census(trace, ProgressBar("Finding lifetimes").callback()));
    });
    print(json_ || format_ == "json" ? pretty(to_json(result))
          : format_ == "mmtk"        ? mmtk_block(result)
                                     : report(result));
    warn(result.warnings);
    return done;
  }

 private:
  Result predict(const Predictor& predictor, const Scenario& scenario) {
    std::optional<TimelineFile> file;
    if (!timeline_.empty()) file.emplace(timeline_);
    Result result = predictor.predict(scenario, ProgressBar("Replaying").callback(),
                                      [&](const TimedCollection& collection) {
                                        sketch_.add(collection);
                                        if (file) file->add(collection);
                                      });
    if (file) file->commit();
    return result;
  }

  std::string trace_;
  std::string model_;
  std::vector<std::string> settings_;
  std::uint64_t slices_ = 0;
  std::string format_ = "text";
  bool json_ = false;
  std::string timeline_;
  PredictionFlags flags_;
  FileFlags files_;
  TimelineSketch sketch_;
};

}  // namespace

std::unique_ptr<Command> replay_command() { return std::make_unique<Replay>(); }

}  // namespace gcsim::cli

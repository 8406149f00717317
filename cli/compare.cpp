#include "analysis/compare/compare_report.hpp"
#include "analysis/compare/measurement_files.hpp"
#include "analysis/report/pictures/pages.hpp"
#include "cli/console.hpp"
#include "cli/file_flags.hpp"
#include "cli/prediction_flags.hpp"
#include "runtimes/list.hpp"
#include "traces/json_file.hpp"

namespace gcsim::cli {
namespace {

class Compare final : public Command {
 public:
  Description describe() override {
    return {"compare", "Replay each measurement's settings, and show predicted beside measured",
            "gcsim compare trace.bin grid.json --baseline run.json --tolerance 10",
            flags_.with(
                outputs_.with({{"trace", &trace_, "The trace", Role::input, required},
                               {"measurements", &files_, "Files that measure wrote or read accepts",
                                Role::input, required},
                               {"--tolerance", &tolerance_,
                                "Exit with 3 if an error is larger: a percentage, or as in "
                                "gc_share=4,promoted_bytes=5"},
                               {"--json", &json_, "Print JSON"}}))};
  }

  void add_implied_files(FileGuard& guard) override { flags_.add_implied_files(guard); }

  int run() override {
    const Tolerances tolerances = tolerance_.empty() ? Tolerances() : parse_tolerances(tolerance_);
    const Trace trace = open_trace(trace_);
    std::vector<Result> measurements;
    for (const std::string& file : files_) {
      std::ranges::move(load_measurements(file, trace.header()), std::back_inserter(measurements));
    }
    for (const Result& measurement : measurements) warn(caveats_of(measurement));
    outputs_.check();
    const Comparison comparison =
        compare(flags_.predictor(trace), measurements, ProgressBar("Replaying").callback());
    std::vector<Result> rows;
    for (const ComparedPoint& point : comparison.points)
      rows.insert(rows.end(), {point.predicted, point.measured});
    outputs_.write(rows, [&] { return compare_page(comparison); });
    print(json_ ? pretty(to_json(comparison)) : report(comparison));
    warn(comparison.warnings);
    if (tolerances.empty()) return done;
    const std::vector<std::string> missed = misses(comparison, tolerances);
    for (const std::string& miss : missed) say("outside the tolerance: " + miss);
    return missed.empty() ? done : threshold_missed;
  }

 private:
  std::string trace_;
  std::vector<std::string> files_;
  std::string tolerance_;
  bool json_ = false;
  PredictionFlags flags_;
  FileFlags outputs_;
};

}  // namespace

std::unique_ptr<Command> compare_command() { return std::make_unique<Compare>(); }

}  // namespace gcsim::cli

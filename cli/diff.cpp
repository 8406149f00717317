#include <charconv>

#include "analysis/diff/contrast.hpp"
#include "analysis/report/result_json.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/prediction_flags.hpp"
#include "runtimes/list.hpp"

namespace gcsim::cli {
namespace {

class Diff final : public Command {
 public:
  Description describe() override {
    return {
        "diff",
        "Tell whether a change made the GC work better or worse, and at which lines",
        "gcsim diff before.bin after.bin --fail-above 2",
        {{"before", &before_, "A trace or a measurement", Role::input, required},
         {"after", &after_, "Another of the same kind", Role::input, required},
         {"--fail-above", &threshold_, "Exit with 3 if the second is worse by more, in percent"},
         {"--model", &model_, "For traces: the collector (default: each recorded run's)"},
         {"--set", &settings_, "For traces: settings, which win over the program's own"},
         {"--library", &libraries_,
          "For traces: charge functions whose names start so to their callers. Repeatable"},
         {"--json", &json_, "Print JSON"}}};
  }

  int run() override {
    const Figure limit = threshold();
    const bool are_traces = starts_like_a_trace(before_) || starts_like_a_trace(after_);
    const Contrast contrast = are_traces ? of_traces() : of_measurements();
    if (&nearest_model(contrast.before.model).runtime() !=
        &nearest_model(contrast.after.model).runtime()) {
      throw Error("{} is of {}, and {} of {}", before_, contrast.before.model, after_,
                  contrast.after.model);
    }
    print(json_ ? pretty(to_json(contrast)) : report(contrast));
    warn(contrast.warnings);
    if (!limit || !contrast.is_worse_by(*limit)) return done;
    say(fmt::format("{} is worse than {} by more than {:g}%", after_, before_, 100 * *limit));
    return threshold_missed;
  }

 private:
  // A run that fails early does less work, which is no gain.
  void check_ends(RunEnd before, RunEnd after) const {
    const auto check = [](const std::string& path, RunEnd own, RunEnd other) {
      if (is_crash(own.signal_number) || (own.status != 0 && own.status != other.status))
        throw Error("{}: {}, so the two runs did not do the same work", path, own.text());
    };
    check(after_, after, before);
    check(before_, before, after);
  }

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
    for (const std::string& path : {before_, after_}) {
      if (std::filesystem::is_regular_file(path) && !starts_like_a_trace(path))
        throw Error("{}: not a gcsim trace. Give two traces, or two measurements", path);
    }
    Trace before = open_trace(before_);
    Trace after = open_trace(after_);
    check_ends(before.summary().ending.end, after.summary().ending.end);
    before.forget_timing();
    after.forget_timing();
    return contrast_of({before, scenario_for(before)}, {after, scenario_for(after)}, libraries_);
  }

  [[nodiscard]] Scenario scenario_for(const Trace& trace) const {
    const Model& model = chosen_model(trace, model_);
    return {&model, parse_settings(model.settings, settings_)};
  }

  [[nodiscard]] Contrast of_measurements() const {
    if (!model_.empty() || !settings_.empty() || !libraries_.empty())
      throw UsageError("--model, --set and --library are for traces");
    const auto load = [](const std::string& path) {
      const std::vector<Result> results = load_results(path);
      if (results.size() != 1 || results[0].kind != Result::Kind::measured ||
          !results[0].time.gc_seconds)
        throw Error("{}: expected a trace, or what gcsim measure wrote for one setting", path);
      return results[0];
    };
    const Result before = load(before_);
    const Result after = load(after_);
    check_ends(before.end, after.end);
    if (before.is_open_ended() || after.is_open_ended())
      throw Error("{}: {}", before.is_open_ended() ? before_ : after_, unequal_work);
    return contrast_of(before, after);
  }

  std::string before_, after_;
  std::string threshold_;
  std::string model_;
  std::vector<std::string> settings_;
  std::vector<std::string> libraries_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> diff_command() { return std::make_unique<Diff>(); }

}  // namespace gcsim::cli

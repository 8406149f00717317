#include "analysis/sites/sites.hpp"

#include "analysis/report/pictures/pages.hpp"
#include "analysis/sites/exports.hpp"
#include "analysis/sites/site_report.hpp"
#include "analysis/sweep/grounds.hpp"
#include "cli/console.hpp"
#include "cli/prediction_flags.hpp"
#include "runtimes/list.hpp"

namespace gcsim::cli {
namespace {

class Sites final : public Command {
 public:
  Description describe() override {
    return {
        "sites", "Name the lines of code that cost the GC time, and what fixing each would gain",
        "gcsim sites trace.bin --baseline run.json --html sites.html",
        flags_.with(
            {{"trace", &trace_, "The trace", Role::input, required},
             {"--model", &model_, "The collector (default: the recorded run's)"},
             {"--set", &settings_, "Settings, which win over the program's own"},
             {"--library", &libraries_,
              "Charge functions whose names start so to their callers. Repeatable"},
             {"--top", &top_, "How many sites to list (default: 10)"},
             {"--simulate", &simulated_, "How many gains to find by a replay each (default: 4)"},
             {"--partial", &partial_, "Answer even if other processes did most of the work"},
             {"--html", &html_, "Also write a page with a flame graph", Role::output},
             {"--folded", &folded_, "Also write folded stacks, in microseconds", Role::output},
             {"--pprof", &pprof_, "Also write a profile for pprof", Role::output},
             {"--json", &json_, "Print JSON"}})};
  }

  void add_implied_files(FileGuard& guard) override { flags_.add_implied_files(guard); }

  int run() override {
    const Trace trace = open_trace(trace_);
    const Model& model = chosen_model(trace, model_);
    const Scenario scenario{&model, parse_settings(model.settings, settings_)};
    const std::array<std::pair<std::string, std::string (*)(const SiteProfile&)>, 3> outputs{
        {{html_, sites_page}, {folded_, folded_stacks_of}, {pprof_, pprof_of}}};
    for (const auto& output : outputs) {
      if (!output.first.empty()) check_writable(output.first);
    }
    if (!partial_) check_holds_most_work(std::array{trace.path()});
    const SiteProfile profile =
        find_sites(flags_.predictor(trace), scenario, {libraries_, simulated_},
                   ProgressBar("Following the samples").callback());
    if (profile.whole.out_of_memory)
      throw Error("{}: it runs out of memory at these settings", trace_);
    if (profile.sites.empty()) throw Error("{}", warning::no_sites(trace_).text);
    for (const auto& [path, contents] : outputs) {
      if (!path.empty()) write_file(path, contents(profile));
    }
    print(json_ ? pretty(to_json(profile)) : report(profile, top_));
    warn(profile.whole.warnings);
    return done;
  }

 private:
  std::string trace_;
  std::string model_;
  std::vector<std::string> settings_;
  std::vector<std::string> libraries_;
  std::uint64_t top_ = 10;
  std::uint64_t simulated_ = SiteOptions{}.simulated;
  std::string html_, folded_, pprof_;
  bool partial_ = false;
  bool json_ = false;
  PredictionFlags flags_;
};

}  // namespace

std::unique_ptr<Command> sites_command() { return std::make_unique<Sites>(); }

}  // namespace gcsim::cli

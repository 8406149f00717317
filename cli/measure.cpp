#include "analysis/measure/measure.hpp"

#include <cstdio>

#include <boost/algorithm/string.hpp>

#include "analysis/report/report.hpp"
#include "analysis/report/result_json.hpp"
#include "analysis/sweep/grid.hpp"
#include "analysis/sweep/request.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/window_flags.hpp"
#include "runtimes/list.hpp"
#include "sim/phases.hpp"
#include "traces/record/diagnose.hpp"

namespace gcsim::cli {
namespace {

class Measure final : public Command {
 public:
  Description describe() override {
    return {
        "measure", "Run a native OCaml or Java program and report what its collector really cost",
        "gcsim measure --set s=1M --runs 5 -o run.json -- ocamlopt.opt -c big.ml",
        window_.with(
            {{"--set", &set_, "Settings, which win over the program's own"},
             {"--vary", &vary_, "A setting and its values, as in o=40,80 or s=32k..8M. Repeatable"},
             {"--runs", &runs_, "Runs at each setting, for medians and spread (default: 1)"},
             {"-o,--output", &output_, "Also write the results as JSON", Role::output},
             {"--slices", &options_.slices, "Also show the cost in N equal slices of allocation"},
             {"--live", &live_,
              "Publish the overhead as the program runs: on stderr, or to these files"},
             {"--jsonl", &published_.json_lines, "Append a line of JSON at each interval",
              Role::output},
             {"--prometheus", &published_.prometheus,
              "Keep a .prom file for node_exporter up to date", Role::output},
             {"--interval", &interval_, "Time between figures (default: 5s)"},
             {"--name", &published_.name,
              "The program's label in them (default: its executable's name)"},
             {"--process", &target_.processes,
              "Measure this executable, not the first suitable one"},
             arguments_.option(),
             {"command", &target_.command, "The command, after --", Role::command, required}})};
  }

  int run() override {
    if (runs_ == 0 || runs_ > max_grid_points)
      throw UsageError("--runs must be from 1 to {}", max_grid_points);
    const std::vector<Settings> grid = parse_grid(settings_meant(), set_, vary_);
    if (!output_.empty()) check_writable(output_);
    checked_slices(options_.slices);
    choose_live_options(grid.size() * runs_);
    target_.arguments = arguments_.choice();
    target_.window = window_.window();
    target_.is_repeated = grid.size() * runs_ > 1;
    bool delivered = false;
    if (target_.window && !target_.ends_with_window()) {
      options_.at_window_s_end = [&](const Result& result) {
        deliver({result});
        delivered = true;
      };
    }
    const Measurements measurements = measure_grid(target_, grid, runs_, options_);
    if (!measurements.points.empty() && !delivered) deliver(measurements.points);
    if (!measurements.error.empty()) {
      say((measurements.points.empty() ? "nothing was measured: " : "stopped early: ") +
          measurements.error);
    }
    if (measurements.wait_status != 0) record::exit_like(measurements.wait_status);
    return measurements.error.empty() ? done : failed;
  }

 private:
  void deliver(const std::vector<Result>& points) const {
    std::fputs(report(points).c_str(), stderr);
    Warnings warnings;
    for (const Result& point : points) add_new(warnings, point.warnings);
    warn(warnings);
    if (!output_.empty()) write_file(output_, pretty(to_json(points)));
  }

  // The runtime is not known until it runs. Its settings are told by their names, or if those are
  // neutral, by the command's executable.
  [[nodiscard]] SettingSpecs settings_meant() const {
    const std::vector<const RealRuntime*> runtimes = real_runtimes();
    std::vector<std::string> items;
    boost::split(items, boost::join(set_, ",") + ',' + boost::join(vary_, ","),
                 [](char c) { return c == ','; });
    for (const std::string& item : items) {
      const std::string name = boost::trim_copy(item.substr(0, item.find('=')));
      const auto has_it = [&](const RealRuntime* it) {
        return setting_named(it->settings(), name) != nullptr;
      };
      if (std::ranges::count_if(runtimes, has_it) == 1)
        return (*std::ranges::find_if(runtimes, has_it))->settings();
    }
    for (const RealRuntime* runtime : std::span(runtimes).subspan(1)) {
      if (record::obstacle_to(runtime->guest(), target_.command.front()) != nullptr)
        return runtime->settings();
    }
    return runtimes.front()->settings();
  }

  void choose_live_options(std::size_t runs) {
    if (!live_) {
      if ((published_.json_lines + published_.prometheus + published_.name + interval_).empty())
        return;
      throw UsageError("--jsonl, --prometheus, --interval and --name need --live");
    }
    if (runs > 1) throw UsageError("--live watches one run, so it takes neither --runs nor --vary");
    if (!interval_.empty()) published_.interval_seconds = parse_seconds(interval_);
    if (published_.interval_seconds < 0.1 || published_.interval_seconds > 86'400)
      throw UsageError("--interval must be from 100ms to a day");
    if (published_.name.size() > 1000) throw UsageError("--name must be at most 1000 bytes long");
    if (!published_.prometheus.empty() && !published_.prometheus.ends_with(".prom")) {
      throw UsageError("--prometheus {}: node_exporter reads only names that end in .prom",
                       published_.prometheus);
    }
    for (const std::string& path : {published_.json_lines, published_.prometheus}) {
      if (!path.empty() && !std::filesystem::exists(path)) check_writable(path);
    }
    options_.live = published_;
  }

  std::vector<std::string> set_;
  std::vector<std::string> vary_;
  std::uint64_t runs_ = 1;
  MeasureOptions options_;
  bool live_ = false;
  LiveOptions published_;
  std::string interval_;
  std::string output_;
  KeepArgumentsFlag arguments_;
  record::Target target_;
  WindowFlags window_;
};

}  // namespace

std::unique_ptr<Command> measure_command() { return std::make_unique<Measure>(); }

}  // namespace gcsim::cli

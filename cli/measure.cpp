#include "analysis/measure.hpp"

#include <cstdio>

#include "analysis/grid.hpp"
#include "analysis/report.hpp"
#include "analysis/result_json.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "heap/models.hpp"

namespace gcsim::cli {
namespace {

class Measure final : public Command {
 public:
  Description describe() override {
    return {"measure",
            "Run a native OCaml program and report what its collector really cost",
            "gcsim measure --set s=1M --runs 5 -o run.json -- ocamlopt.opt -c big.ml",
            {{"--set", &set_, "Settings, which win over the program's own"},
             {"--vary", &vary_, "A setting and its values, as in o=40,80 or s=32k..8M. Repeatable"},
             {"--runs", &runs_, "Runs at each setting, for medians and spread (default: 1)"},
             {"-o,--output", &output_, "Also write the results as JSON"},
             {"--process", &target_.processes, "Measure this executable, not the first OCaml one"},
             {"command", &target_.command, "The command, after --", required}}};
  }

  int run() override {
    if (runs_ == 0 || runs_ > max_grid_points)
      throw UsageError("--runs must be from 1 to {}", max_grid_points);
    const std::vector<Settings> grid = parse_grid(models().front().settings, set_, vary_);
    if (!output_.empty()) check_writable(output_);
    const Measurements measurements = measure_grid(target_, grid, runs_);
    if (!measurements.points.empty()) {
      std::fputs(report(measurements.points).c_str(), stderr);
      warn(measurements.points.front().warnings);
      if (!output_.empty()) write_file(output_, pretty(to_json(measurements.points)));
    }
    if (!measurements.error.empty()) {
      say((measurements.points.empty() ? "nothing was measured: " : "stopped early: ") +
          measurements.error);
    }
    if (measurements.wait_status != 0) record::exit_like(measurements.wait_status);
    return measurements.error.empty() ? done : failed;
  }

 private:
  std::vector<std::string> set_;
  std::vector<std::string> vary_;
  std::uint64_t runs_ = 1;
  std::string output_;
  record::Target target_;
};

}  // namespace

std::unique_ptr<Command> measure_command() { return std::make_unique<Measure>(); }

}  // namespace gcsim::cli

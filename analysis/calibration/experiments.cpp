#include "analysis/calibration/experiments.hpp"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iterator>
#include <sstream>

#include "analysis/inference/measured_scenario.hpp"
#include "analysis/measure/measure.hpp"
#include "analysis/results/format.hpp"
#include "analysis/temporary_directory.hpp"
#include "runtimes/list.hpp"
#include "sim/parallel.hpp"
#include "sim/pricer.hpp"
#include "traces/error.hpp"
#include "traces/record/diagnose.hpp"
#include "traces/record/recording.hpp"

namespace gcsim {
namespace {

namespace fs = std::filesystem;

std::string output_of(const std::vector<std::string>& command) {
  std::signal(SIGCHLD, SIG_DFL);  // while it is ignored, the kernel discards the status
  std::FILE* pipe = popen((format_command(command) + " 2>&1").c_str(), "re");
  if (pipe == nullptr) throw Error("cannot run {}: {}", command.front(), std::strerror(errno));
  std::string output;
  for (int c = 0; (c = std::fgetc(pipe)) != EOF;) output += static_cast<char>(c);
  if (pclose(pipe) != 0) throw Error("{} failed: {}", command.front(), output.substr(0, 500));
  return output;
}

// Adds up the inclusive cost of the calls to each of the collector's entry points.
Instructions count_instructions(const record::Target& target, const fs::path& report,
                                const CallgrindPlan& plan) {
  std::vector<std::string> command{"env",
                                   plan.environment,
                                   "valgrind",
                                   "--quiet",
                                   "--tool=callgrind",
                                   "--compress-strings=no",
                                   "--callgrind-out-file=" + report.string()};
  command.insert(command.end(), target.command.begin(), target.command.end());
  output_of(command);
  Instructions counted;
  std::ifstream file(report);
  for (std::string line, position; std::getline(file, line);) {
    if (!line.starts_with("cfn=")) continue;
    const bool minor = plan.minor_functions.contains(line.substr(4));
    if (!minor && !plan.major_functions.contains(line.substr(4))) continue;
    double cost = 0;
    std::getline(file, line) >> position >> cost;
    (minor ? counted.minor : counted.major) += cost;
  }
  return counted;
}

// Returns an experiment for each collector that the trials ran on.
std::vector<Experiment> record_and_measure(record::Target target, const fs::path& trace,
                                           std::size_t runs, const std::string& kernel) {
  const record::Recording recording =
      record::record_command(target, guest_libraries(), companion_for, trace);
  if (!recording.errors.empty()) throw Error("cannot calibrate: {}", recording.errors.front());
  const record::RecordedTrace& recorded = recording.traces.front();
  const Model& own = default_model(recorded.header);
  target.in_turns = can_take_turns(own);
  const Measurements measurements = measure_grid(target, own.runtime().real()->trials(own), runs);
  if (!measurements.error.empty() || !recorded.summary.ending.complete)
    throw Error("cannot calibrate: kernel {} did not finish. {}", kernel, measurements.error);
  std::vector<Experiment> experiments;
  for (const Result& measured : measurements.points) {
    const Scenario scenario = scenario_of(measured, recorded.header);
    if (experiments.empty() || experiments.back().model != scenario.model)
      experiments.push_back({kernel, scenario.model, recorded.summary});
    experiments.back().trials.push_back({scenario.pinned, measured});
  }
  return experiments;
}

// Returns the command that lists the kernels, or runs the one whose name is added.
std::vector<std::string> build_kernels(const Compiler& compiler,
                                       const TemporaryDirectory& directory) {
  const KernelProgram program = compiler.runtime->kernels(compiler.path, directory / "");
  write_file(program.source_file, program.source);
  output_of(program.build);
  return program.run;
}

// Without the settings in the environment, which may make a runtime print.
std::vector<std::string> list_kernels(const RealRuntime& runtime,
                                      std::vector<std::string> command) {
  for (const std::string& variable : runtime.variables())
    command.insert(command.begin(), {"-u", variable});
  command.insert(command.begin(), "env");
  std::istringstream names(output_of(command));
  return {std::istream_iterator<std::string>(names), {}};
}

}  // namespace

std::optional<Compiler> find_compiler(const RealRuntime& runtime) {
  for (const std::string& name : runtime.compilers()) {
    if (const std::optional<fs::path> path = record::find_program(name))
      return Compiler{&runtime, *path};
  }
  return {};
}

// Everything that is timed runs alone, before the replays take all the cores.
std::vector<Experiment> run_experiments(const Compiler& compiler, const MemoryGeometry& geometry,
                                        const ExperimentOptions& options,
                                        const Progress& progress) {
  const TemporaryDirectory directory;
  const std::vector<std::string> program = build_kernels(compiler, directory);
  const auto target = [&](const std::string& kernel) {
    record::Target running{program};
    running.command.push_back(kernel);
    return running;
  };
  const std::vector<std::string> kernels = list_kernels(*compiler.runtime, program);

  std::vector<Experiment> experiments;
  double done = 0;
  for (const std::string& kernel : kernels) {
    if (progress) progress(0.85 * done++ / static_cast<double>(kernels.size()));
    std::ranges::move(record_and_measure(target(kernel), directory / kernel, options.runs, kernel),
                      std::back_inserter(experiments));
  }
  for_each_index(experiments.size(), [&](std::size_t i) {
    const std::string& kernel = experiments[i].kernel;
    const Trace trace = open_trace(directory / kernel);
    for (Trial& trial : experiments[i].trials) {
      const Scenario scenario{experiments[i].model, trial.settings};
      trial.replayed =
          replay(trace, scenario, {CacheModel{geometry, PredictionOptions{}.cache_sampling}});
      // Counts repeat, and callgrind is slow, so one setting of each kernel will do.
      const std::optional<CallgrindPlan> plan = compiler.runtime->callgrind_plan(scenario);
      if (!options.callgrind || !plan || &trial != &experiments[i].trials[i % 3]) continue;
      trial.counted = count_instructions(target(kernel), directory / (kernel + ".out"), *plan);
      trial.counted->replayed = replay(trace, scenario, {{}, Mapping::upwards}).accounts;
    }
  });
  return experiments;
}

}  // namespace gcsim

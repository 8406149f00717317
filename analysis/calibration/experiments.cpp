#include "analysis/calibration/experiments.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <set>
#include <sstream>

#include "analysis/format.hpp"
#include "analysis/java_kernels.hpp"
#include "analysis/measure.hpp"
#include "analysis/ocaml_kernels.hpp"
#include "analysis/parallel.hpp"
#include "sim/predictor.hpp"
#include "traces/error.hpp"
#include "traces/record/diagnose.hpp"
#include "traces/record/recording.hpp"

namespace gcsim {
namespace {

namespace fs = std::filesystem;

// From young collections alone to frequent full ones.
std::vector<Settings> serial_trials() {
  std::vector<Settings> grid;
  for (const auto& [young, initial, most] : std::initializer_list<std::array<std::uint64_t, 3>>{
           {4, 512, 512}, {10, 16, 96}, {24, 32, 112}, {48, 64, 256}, {96, 512, 512}}) {
    grid.push_back({{"Xmn", young << 20}, {"Xms", initial << 20}, {"Xmx", most << 20}});
  }
  return grid;
}

// From a minor heap that fits the second-level cache to one that fits none. The rest are pinned
// so that the user's OCAMLRUNPARAM does not decide what is calibrated.
std::vector<Settings> trial_settings(const Model& model) {
  if (model.family.platform == Platform::hotspot) return serial_trials();
  std::vector<Settings> grid{{{"s", 32 << 10}, {"o", 60}},
                             {{"s", 64 << 10}, {"o", 250}},
                             {{"s", 256 << 10}, {"o", 100}},
                             {{"s", 1 << 20}, {"o", 40}},
                             {{"s", 6 << 20}, {"o", 120}}};
  if (std::holds_alternative<Ocaml4Rules>(model.rules)) {
    for (Settings& settings : grid) settings.insert({{"a", 2}, {"O", 1'000'000}});
  }
  return grid;
}

class TemporaryDirectory {
 public:
  TemporaryDirectory() {
    std::string name = fs::temp_directory_path() / "gcsim-XXXXXX";
    if (mkdtemp(name.data()) == nullptr)
      throw Error("cannot create {}: {}", name, std::strerror(errno));
    path_ = name;
  }
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  fs::path operator/(const std::string& name) const { return path_ / name; }

 private:
  fs::path path_;
};

std::string output_of(const std::vector<std::string>& command) {
  record::keep_exit_statuses();
  std::FILE* pipe = popen((format_command(command) + " 2>&1").c_str(), "re");
  if (pipe == nullptr) throw Error("cannot run {}: {}", command.front(), std::strerror(errno));
  std::string output;
  for (int c = 0; (c = std::fgetc(pipe)) != EOF;) output += static_cast<char>(c);
  if (pclose(pipe) != 0) throw Error("{} failed: {}", command.front(), output.substr(0, 500));
  return output;
}

// Adds up the inclusive cost of the calls to each of the collector's entry points.
Instructions count_instructions(const record::Target& target, const fs::path& report,
                                const Settings& settings) {
  std::vector<std::string> command{
      "env",
      "OCAMLRUNPARAM=" + format_settings(models().front().settings, settings),
      "valgrind",
      "--quiet",
      "--tool=callgrind",
      "--compress-strings=no",
      "--callgrind-out-file=" + report.string()};
  command.insert(command.end(), target.command.begin(), target.command.end());
  output_of(command);
  // OCaml 5, which has no setting a, compacts as part of finishing a cycle.
  std::set<std::string> major_entries{"cfn=caml_major_collection_slice",
                                      "cfn=caml_finish_major_cycle"};
  if (settings.contains("a")) major_entries.insert("cfn=caml_compact_heap");
  Instructions counted;
  std::ifstream file(report);
  for (std::string line, position; std::getline(file, line);) {
    const bool minor =
        line == "cfn=caml_empty_minor_heap" || line == "cfn=caml_empty_minor_heap_promote";
    if (!minor && !major_entries.contains(line)) continue;
    double cost = 0;
    std::getline(file, line) >> position >> cost;
    (minor ? counted.minor : counted.major) += cost;
  }
  return counted;
}

void record_and_measure(const record::Target& target, const fs::path& trace, std::size_t runs,
                        Experiment& experiment) {
  const record::Recording recording = record::record_command(target, trace);
  if (!recording.errors.empty()) throw Error("cannot calibrate: {}", recording.errors.front());
  experiment.model = &default_model(recording.traces.front().header);
  experiment.recording = recording.traces.front().summary;
  const std::vector<Settings> grid = trial_settings(*experiment.model);
  const Measurements measurements = measure_grid(target, grid, runs);
  if (!measurements.error.empty() || !experiment.recording.ending.complete) {
    throw Error("cannot calibrate: kernel {} did not finish. {}", experiment.kernel,
                measurements.error);
  }
  for (std::size_t i = 0; i < grid.size(); ++i)
    experiment.trials.push_back({grid[i], measurements.points[i]});
}

// Returns the command that lists the kernels, or runs the one whose name is added.
std::vector<std::string> build_kernels(const Compiler& compiler,
                                       const TemporaryDirectory& directory) {
  if (compiler.platform == Platform::hotspot) {
    write_file(directory / "Kernels.java", java_kernels);
    output_of({compiler.path, directory / "Kernels.java"});
    return {compiler.path.parent_path() / "java", "-cp", directory / "", "Kernels"};
  }
  const std::string program = directory / "kernels";
  write_file(program + ".ml", ocaml_kernels);
  output_of({compiler.path, "-ccopt", "-Wl,-E", "-o", program, program + ".ml"});
  return {program};
}

// Without the settings in the environment, which may make a runtime print.
std::vector<Experiment> list_kernels(std::vector<std::string> command) {
  command.insert(command.begin(),
                 {"env", "-u", "OCAMLRUNPARAM", "-u", "CAMLRUNPARAM", "-u", "JAVA_TOOL_OPTIONS",
                  "-u", "JDK_JAVA_OPTIONS", "-u", "_JAVA_OPTIONS"});
  std::vector<Experiment> experiments;
  std::istringstream names(output_of(command));
  for (std::string name; names >> name;) experiments.push_back({name});
  return experiments;
}

}  // namespace

std::optional<Compiler> find_compiler(Platform platform) {
  for (const auto& [own, name] : {std::pair{Platform::ocaml, "ocamlopt.opt"},
                                  {Platform::ocaml, "ocamlopt"},
                                  {Platform::hotspot, "javac"}}) {
    const std::optional<fs::path> path =
        own == platform ? record::find_program(name) : std::nullopt;
    if (path)
      return Compiler{platform, platform == Platform::hotspot ? fs::canonical(*path) : *path};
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
  std::vector<Experiment> experiments = list_kernels(program);

  double done = 0;
  for (Experiment& experiment : experiments) {
    if (progress) progress(0.85 * done++ / static_cast<double>(experiments.size()));
    record_and_measure(target(experiment.kernel), directory / experiment.kernel, options.runs,
                       experiment);
  }
  parallel_for(experiments.size(), all_cores(), [&](std::size_t i) {
    const std::string& kernel = experiments[i].kernel;
    const TraceFile trace(directory / kernel);
    for (Trial& trial : experiments[i].trials) {
      trial.replayed = replay(trace, {experiments[i].model, trial.settings},
                              {CacheModel{geometry, PredictionOptions{}.cache_sampling}});
      // Counts repeat, and callgrind is slow, so one setting of each kernel will do.
      if (!options.callgrind || compiler.platform != Platform::ocaml ||
          &trial != &experiments[i].trials[i % 3])
        continue;
      trial.counted =
          count_instructions(target(kernel), directory / (kernel + ".out"), trial.settings);
      trial.counted->replayed =
          replay(trace, {experiments[i].model, trial.settings}, {{}, Mapping::upwards}).accounts;
    }
  });
  return experiments;
}

}  // namespace gcsim

#include "analysis/calibration/experiments.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <set>
#include <sstream>

#include "analysis/format.hpp"
#include "analysis/kernels_source.hpp"
#include "analysis/measure.hpp"
#include "analysis/parallel.hpp"
#include "sim/predictor.hpp"
#include "traces/error.hpp"
#include "traces/record/diagnose.hpp"
#include "traces/record/recording.hpp"

namespace gcsim {
namespace {

namespace fs = std::filesystem;

// From a minor heap that fits the second-level cache to one that fits none. The rest are pinned
// so that the user's OCAMLRUNPARAM does not decide what is calibrated.
std::vector<Settings> trial_settings(const Model& model) {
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

}  // namespace

std::optional<fs::path> find_ocamlopt() {
  const auto native = record::find_program("ocamlopt.opt");
  return native ? native : record::find_program("ocamlopt");
}

// Everything that is timed runs alone, before the replays take all the cores.
std::vector<Experiment> run_experiments(const fs::path& ocamlopt, const MemoryGeometry& geometry,
                                        const ExperimentOptions& options,
                                        const Progress& progress) {
  const TemporaryDirectory directory;
  const std::string program = directory / "kernels";
  write_file(program + ".ml", kernels_source);
  output_of({ocamlopt, "-ccopt", "-Wl,-E", "-o", program, program + ".ml"});
  std::vector<Experiment> experiments;
  std::istringstream names(output_of({"env", "OCAMLRUNPARAM=", program}));
  for (std::string name; names >> name;) experiments.push_back({name});

  double done = 0;
  for (Experiment& experiment : experiments) {
    if (progress) progress(0.85 * done++ / static_cast<double>(experiments.size()));
    record_and_measure({{program, experiment.kernel}}, directory / experiment.kernel, options.runs,
                       experiment);
  }
  parallel_for(experiments.size(), all_cores(), [&](std::size_t i) {
    const std::string& kernel = experiments[i].kernel;
    const TraceFile trace(directory / kernel);
    for (Trial& trial : experiments[i].trials) {
      trial.replayed = replay(trace, {experiments[i].model, trial.settings},
                              {CacheModel{geometry, PredictionOptions{}.cache_sampling}});
      // Counts repeat, and callgrind is slow, so one setting of each kernel will do.
      if (!options.callgrind || &trial != &experiments[i].trials[i % 3]) continue;
      trial.counted =
          count_instructions({{program, kernel}}, directory / (kernel + ".out"), trial.settings);
      trial.counted->replayed =
          replay(trace, {experiments[i].model, trial.settings}, {{}, Mapping::upwards}).accounts;
    }
  });
  return experiments;
}

}  // namespace gcsim

// Runs the calibration kernels on the real runtime, and replays them.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sim/real_runtime.hpp"
#include "sim/replay.hpp"

namespace gcsim {

// By callgrind, under which the heap lies at other addresses and is paced a little differently.
struct Instructions {
  double minor = 0;
  double major = 0;
  Accounts replayed{};
};

struct Trial {
  Settings settings;
  Result measured;
  Outcome replayed{};
  std::optional<Instructions> counted{};
};

// Beside a real program's. A kernel has little code, and regular habits.
inline constexpr double kernel_weight = 0.25;

struct Experiment {
  std::string kernel;
  const Model* model = nullptr;
  TraceSummary recording{};
  std::vector<Trial> trials{};
  double weight = kernel_weight;
};

struct Compiler {
  const RealRuntime* runtime;
  std::filesystem::path path;
};

// On the PATH.
std::optional<Compiler> find_compiler(const RealRuntime& runtime);

struct ExperimentOptions {
  std::uint64_t runs = 1;  // at each setting
  bool callgrind = false;
};

std::vector<Experiment> run_experiments(const Compiler& compiler, const MemoryGeometry& geometry,
                                        const ExperimentOptions& options, const Progress& progress);

}  // namespace gcsim

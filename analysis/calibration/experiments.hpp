// Runs the calibration kernels on the real runtime, and replays them.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sim/replay.hpp"
#include "sim/result.hpp"

namespace gcsim {

struct Trial {
  Settings settings;
  Result measured;
  Outcome replayed{};
  // By callgrind, if it was asked for.
  Figure minor_instructions{};
  Figure major_instructions{};
};

struct Experiment {
  std::string kernel;
  const Model* model = nullptr;
  TraceSummary recording{};
  std::vector<Trial> trials{};
};

// The native compiler on the PATH.
std::optional<std::filesystem::path> find_ocamlopt();

struct ExperimentOptions {
  std::uint64_t runs = 1;  // at each setting
  bool callgrind = false;
};

std::vector<Experiment> run_experiments(const std::filesystem::path& ocamlopt,
                                        const MemoryGeometry& geometry,
                                        const ExperimentOptions& options, const Progress& progress);

}  // namespace gcsim

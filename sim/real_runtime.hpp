// What gcsim needs in order to record, measure and calibrate on a runtime that is installed.
#pragma once

#include <filesystem>
#include <optional>
#include <set>

#include "sim/runtime.hpp"
#include "traces/record/launch.hpp"

namespace gcsim {

// The calibration program. Without arguments it lists its kernels, and with a name it runs one.
struct KernelProgram {
  std::filesystem::path source_file;
  std::string_view source;
  std::vector<std::string> build;
  std::vector<std::string> run;
};

// How to count a collector's instructions with callgrind, which runs without gcsim's library.
struct CallgrindPlan {
  std::string environment;  // NAME=VALUE, which selects the settings
  std::set<std::string> minor_functions;
  std::set<std::string> major_functions;
};

// For messages. Both are empty if its recordings have no allocation sites.
struct SiteSupport {
  std::string_view where;  // follows "Record it again"
  std::string_view gap;    // follows "Sampling", and says why some allocation has no site
};

// What a plain run says of a program that cannot be recorded.
struct Sketch {
  const Model* model;
  Usage usage;
  Result totals;  // counts only
};

class RealRuntime {
 public:
  virtual ~RealRuntime() = default;

  // As `calibrate --runtime` takes it.
  [[nodiscard]] virtual std::string_view name() const = 0;
  [[nodiscard]] virtual record::GuestLibrary guest() const = 0;
  [[nodiscard]] virtual SiteSupport site_support() const { return {}; }

  // Those that `measure` can hand to a process.
  [[nodiscard]] virtual SettingSpecs settings() const = 0;
  // Adds to a measurement what only this runtime tells, and takes out what it does not have.
  virtual void complete(Result& measured, const record::Farewell& farewell) const = 0;

  // NAME=VALUE, to make each process print its statistics as it exits. Empty if there is none.
  [[nodiscard]] virtual std::string variable_for_statistics() const { return ""; }
  // From those of each process. Absent if they are not this runtime's.
  [[nodiscard]] virtual std::optional<Sketch> sketch(std::span<const Tally> /*statistics*/) const {
    return {};
  }

  // Its compiler's names, the usual one last. The first that is on the PATH is used.
  [[nodiscard]] virtual std::vector<std::string> compilers() const = 0;
  // Through which a user's settings would reach the kernels.
  [[nodiscard]] virtual std::vector<std::string> variables() const = 0;
  [[nodiscard]] virtual KernelProgram kernels(const std::filesystem::path& compiler,
                                              const std::filesystem::path& folder) const = 0;
  // At which to time each kernel.
  [[nodiscard]] virtual std::vector<Settings> trials(const Model& model) const = 0;
  [[nodiscard]] virtual std::optional<CallgrindPlan> callgrind_plan(
      const Scenario& /*scenario*/) const {
    return {};
  }
};

}  // namespace gcsim

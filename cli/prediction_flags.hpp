// The options of every command that predicts.
#pragma once

#include "cli/command.hpp"
#include "sim/predictor.hpp"

namespace gcsim::cli {

class PredictionFlags {
 public:
  // Appends them to a command's own.
  std::vector<Option> with(std::vector<Option> options);
  void add_implied_files(FileGuard& guard) const;

  [[nodiscard]] PredictionOptions options() const;
  // None, or one for each trace.
  [[nodiscard]] std::vector<std::vector<Result>> baselines(
      const std::vector<std::string>& traces) const;
  // Scaled to the baseline, if there is one.
  [[nodiscard]] Predictor predictor(const Trace& trace) const;

 private:
  std::vector<std::string> baselines_;
  std::string profile_;
  bool no_cache_ = false;
  bool no_prefetch_ = false;
  std::uint64_t sampling_ = PredictionOptions{}.cache_sampling;
};

}  // namespace gcsim::cli

// What is known of each setting that tuning has considered, from simulation and from real runs.
#pragma once

#include "analysis/sweep/subject.hpp"

namespace gcsim {

struct Candidate {
  Result scaled;  // the fast engine's estimate, before any correction
  Result predicted{};
  std::vector<Result> runs{};
  bool failed = false;  // the command does not run at it
};

// By their changes from the current settings.
using Candidates = std::map<Settings, Candidate>;

// Several traces are one workload: their times add up, and their memory is the largest.
class Forecast {
 public:
  // `baseline` is a run on the traces' own collector and settings, if there is one.
  Forecast(std::span<const std::filesystem::path> traces, PredictionOptions options,
           const std::optional<Result>& baseline);

  [[nodiscard]] const Model& model() const { return subjects_.front().trace().model(); }
  [[nodiscard]] const Usage& usage() const { return usage_; }
  [[nodiscard]] const Candidates& candidates() const { return candidates_; }
  [[nodiscard]] const Correction& correction() const { return *correction_; }

  // Estimates those that are new, as the real runtime would have to be given them.
  void consider(std::span<const Settings> settings);
  // Corrects every candidate by a run of one, or without a run, rules it out.
  void observe(const Settings& changes, std::optional<Result> run);

  // Its prediction, with the counts of a replay in place of the estimated ones.
  [[nodiscard]] Result with_exact_counts(const Settings& changes) const;

 private:
  void prepare();
  void correct();

  std::deque<Subject> subjects_;
  Usage usage_;
  Candidates candidates_;
  std::optional<Correction> correction_;
};

}  // namespace gcsim

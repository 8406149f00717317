// Corrects predictions by what was measured, and says how far off they may still be.
#pragma once

#include "analysis/inference/sightings.hpp"
#include "sim/runtime.hpp"

namespace gcsim {

// Runs that are yet to be made, at a prediction's setting.
struct Planned {
  const Result& at;
  double runs;
};

class Correction {
 public:
  // The first observation is of the current settings. There may be none, and the errors are then
  // those of `unmeasured`.
  Correction(std::span<const Observation> observations, Priors priors, ErrorRange unmeasured = {});

  // Moves each figure, with any range that it has.
  void adjust(Result& predicted) const;
  // Also fills in the ranges, which are to hold nine further runs in ten.
  void apply(Result& predicted) const;

  // How many seconds the difference of two corrected times may be off, in nine cases of ten.
  [[nodiscard]] double change_error(const Result& from, const Result& to) const;
  // The standard deviation of a relative change in time, memory or delay, after the planned runs.
  [[nodiscard]] double change_deviation(std::string_view key, const Result& from, const Result& to,
                                        std::span<const Planned> planned = {}) const;
  // The relative standard deviation of one run's figure, which no number of others takes away.
  [[nodiscard]] double noise(std::string_view key, const Result& at) const;

 private:
  [[nodiscard]] const ErrorModel& of(std::string_view key) const { return models_.at(key); }
  [[nodiscard]] double margin(std::string_view key, const Result& predicted) const;
  void adjust_times(Result& result) const;
  void adjust_pauses(Result& result) const;
  void add_time_ranges(Result& result) const;
  void add_memory_range(Result& result) const;
  void add_pause_ranges(Result& result) const;

  ErrorRange unmeasured_;
  std::map<std::string_view, ErrorModel> models_;
  std::vector<Place> measured_;
  std::map<std::string, TimeParts> most_modelled_;  // at each collector's measured settings
  std::optional<Result> current_;                   // corrected
  double current_runs_ = 0;
  Figure most_over_full_heap_;  // of a run's peak memory over its prediction's
};

}  // namespace gcsim

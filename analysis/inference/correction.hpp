// Corrects predictions by what was measured, and says how far off they may still be.
#pragma once

#include "analysis/inference/figure_trend.hpp"
#include "analysis/inference/time_trend.hpp"

namespace gcsim {

class Correction {
 public:
  // The first observation is of the current settings. There may be none. `without` and `with_one`
  // are the errors that the validation found without a baseline, and with one of one setting.
  Correction(std::span<const Observation> observations, ErrorRange without, ErrorRange with_one);

  // Also fills in the ranges.
  void apply(Result& predicted) const;
  // How many seconds the difference of two corrected times may be off, in nine cases of ten.
  [[nodiscard]] double change_error(const Result& from, const Result& to) const;

 private:
  void correct_times(Result& result) const;
  void add_time_ranges(Result& result) const;
  void correct_memory(Result& result, const Place& place) const;
  void correct_pauses(Result& result, const Place& place) const;

  ErrorRange without_;
  TimeTrend times_;
  FigureTrend memory_;
  FigureTrend longest_pause_;
  FigureTrend long_pauses_;
  FigureTrend paused_share_;
  std::optional<Result> current_;  // corrected
};

}  // namespace gcsim

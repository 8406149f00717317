// What a sweep's best setting is worth, and how to apply it.
#pragma once

#include <algorithm>
#include <cmath>

#include "analysis/advice/findings.hpp"

namespace gcsim {

struct Gain {
  double seconds;  // negative if a limit costs time
  double error;    // either way

  [[nodiscard]] bool worth_tuning() const { return seconds > error; }
  // Then the figure would mislead. `whole` is the command's time.
  [[nodiscard]] bool is_vague(double whole) const {
    return error > 0.05 * whole && error > std::abs(seconds) / 2;
  }
  // With an error so wide that the other's range is not ruled out.
  [[nodiscard]] Gain reaching(Gain other) const {
    return {seconds, std::max(error, std::abs(seconds - other.seconds) - other.error)};
  }
};

struct Driver {
  std::string name;
  double current_seconds;
  double best_seconds;
};

// How the best setting for all the traces does on one of them.
struct TraceAdvice {
  Gain gain;
  std::size_t own_best;  // the point that is fastest for this trace alone, within the limits
  double regret;         // how much slower than that it is, as a fraction
};

struct Advice {
  bool keep_current;  // then there are no lines
  PasteLines lines;
  Gain gain;
  std::vector<Driver> drivers;  // the heaviest first
  std::string hint;             // on what else to vary
  std::vector<TraceAdvice> traces;
  std::size_t worst_trace;
  std::vector<std::string> at_edge;  // settings for which a wider grid may do better
};

// Empty if either is a measurement.
std::vector<Driver> drivers_of(const Result& current, const Result& best);

// There must be a best point.
Advice advise(const SweepResults& results);

}  // namespace gcsim

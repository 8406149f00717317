// Chooses the points of a sweep to confirm by exact replay.
#pragma once

#include <vector>

#include "analysis/sweep/request.hpp"

namespace gcsim {

class Shortlist {
 public:
  // The caller replaces estimates in `results` with exact ones as it goes.
  Shortlist(const std::vector<Result>& results, Limits limits)
      : results_(results), limits_(limits), for_estimates_(limits) {}

  // The fastest that may be within the limits, or failing that, once, those that come nearest.
  std::vector<std::size_t> next();
  // Where an estimate hid that a limit is broken, the others are taken to be as far off.
  void learn(const Result& estimate, const Result& exact);

  [[nodiscard]] bool is_exact(std::size_t i) const { return results_[i].engine == "exact"; }
  [[nodiscard]] bool confirmed(std::size_t i) const;
  // The fastest that is confirmed.
  [[nodiscard]] std::optional<std::size_t> best() const;

 private:
  const std::vector<Result>& results_;
  Limits limits_;
  Limits for_estimates_;
  bool tried_nearest_ = false;
};

// The points that no other beats in both time and memory, from the least memory to the most.
std::vector<std::size_t> frontier(const std::vector<Result>& results);

}  // namespace gcsim

// Chooses the points of a sweep to confirm by exact replay.
#pragma once

#include <set>
#include <vector>

#include "analysis/advice/goal.hpp"

namespace gcsim {

class Shortlist {
 public:
  // The caller replaces estimates in `results` with exact ones as it goes. The points in `barred`
  // are never chosen.
  Shortlist(const std::vector<Result>& results, Goal goal, std::set<std::size_t> barred = {})
      : results_(results),
        goal_(goal),
        for_estimates_(std::move(goal)),
        barred_(std::move(barred)) {}

  // The best estimates that may be within the limits, or failing that, a few times, those that come
  // nearest. Once a point is confirmed, only those that are clearly ahead of it, or both faster and
  // smaller.
  std::vector<std::size_t> next();
  // Where estimates keep hiding that a limit is broken, the others are taken to be as far off.
  void learn(const Result& estimate, const Result& exact);

  // Of those that are confirmed.
  [[nodiscard]] std::optional<std::size_t> best() const;
  // To the limits, of those that run at all.
  [[nodiscard]] std::optional<std::size_t> nearest() const;

 private:
  [[nodiscard]] bool is_exact(std::size_t i) const { return results_[i].is_exact(); }
  [[nodiscard]] std::vector<std::size_t> by_rank() const;
  [[nodiscard]] std::vector<std::size_t> by_excess() const;

  const std::vector<Result>& results_;
  Goal goal_;
  Goal for_estimates_;
  std::set<std::size_t> barred_;
  int tries_of_nearest_ = 0;
  int misses_ = 0;
};

// The points that no other beats in both time and memory, from the least memory to the most.
std::vector<std::size_t> frontier(const std::vector<Result>& results);

}  // namespace gcsim

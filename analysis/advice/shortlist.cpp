#include "analysis/advice/shortlist.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace gcsim {
namespace {

// The same on any number of cores, so that the answer is.
constexpr std::size_t confirmed_at_once = 2;
constexpr double clearly = 1.01;
constexpr int most_tries_of_nearest = 3;
constexpr int misses_to_forgive = 6;

template <class Key>
std::vector<std::size_t> ordered(const std::vector<Result>& results, Key key) {
  std::vector<std::size_t> order(results.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return key(results[i]); });
  return order;
}

}  // namespace

std::vector<std::size_t> Shortlist::by_rank() const {
  std::vector<std::size_t> order =
      ordered(results_, [&](const Result& it) { return goal_.rank(it); });
  std::erase_if(order, [&](std::size_t i) {
    return barred_.contains(i) || !(is_exact(i) ? goal_ : for_estimates_).allows(results_[i]);
  });
  return order;
}

std::vector<std::size_t> Shortlist::by_excess() const {
  std::vector<std::size_t> order =
      ordered(results_, [&](const Result& it) { return goal_.excess(it); });
  std::erase_if(order,
                [&](std::size_t i) { return barred_.contains(i) || results_[i].out_of_memory; });
  return order;
}

std::vector<std::size_t> Shortlist::next() {
  std::vector<std::size_t> order = by_rank();
  if (const std::optional<std::size_t> confirmed = best()) {
    const double to_beat = goal_.rank(results_[*confirmed]).first / clearly;
    std::erase_if(order, [&](std::size_t i) {
      return goal_.rank(results_[i]).first >= to_beat && !beats(results_[i], results_[*confirmed]);
    });
  } else if (order.empty() && ++tries_of_nearest_ <= most_tries_of_nearest) {
    order = by_excess();
    // Far from a limit, the fast engine's error cannot be the cause.
    std::erase_if(order, [&](std::size_t i) {
      return tries_of_nearest_ > 1 && (is_exact(i) || goal_.excess(results_[i]) > 2);
    });
  }
  order.resize(std::min(order.size(), confirmed_at_once));
  std::erase_if(order, [&](std::size_t i) { return is_exact(i); });
  return order;
}

void Shortlist::learn(const Result& estimate, const Result& exact) {
  if (goal_.allows(exact) || ++misses_ <= misses_to_forgive) return;
  for (const LimitKind& kind : limit_kinds()) {
    if (kind.excess(goal_, exact) <= 1) continue;
    Figure& doubted = for_estimates_.*kind.limit;
    doubted = std::min(*doubted, *(goal_.*kind.limit) * kind.top(estimate) / kind.top(exact));
  }
}

std::optional<std::size_t> Shortlist::best() const {
  for (const std::size_t i : by_rank()) {
    if (is_exact(i)) return i;
  }
  return {};
}

std::optional<std::size_t> Shortlist::nearest() const {
  const std::vector<std::size_t> order = by_excess();
  if (order.empty()) return {};
  const auto exact = std::ranges::find_if(order, [&](std::size_t i) { return is_exact(i); });
  return exact == order.end() ? order.front() : *exact;
}

std::vector<std::size_t> frontier(const std::vector<Result>& results) {
  std::vector<std::size_t> kept;
  double fastest = std::numeric_limits<double>::infinity();
  const Goal smallest{.least = Objective::memory, .same_input = true};
  for (const std::size_t i :
       ordered(results, [&](const Result& it) { return smallest.rank(it); })) {
    if (results[i].out_of_memory || *results[i].time.total_seconds >= fastest) continue;
    fastest = *results[i].time.total_seconds;
    kept.push_back(i);
  }
  return kept;
}

}  // namespace gcsim

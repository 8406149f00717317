#include "analysis/sweep/shortlist.hpp"

#include <limits>
#include <numeric>

namespace gcsim {
namespace {

// The same on any number of cores, so that the answer is.
constexpr std::size_t confirmed_at_once = 2;

double memory_of(const Result& result) { return *result.memory.peak_resident_bytes; }
auto time_then_memory(const Result& it) { return std::pair{*it.time.total_seconds, memory_of(it)}; }

template <class Key>
std::vector<std::size_t> ordered(const std::vector<Result>& results, Key key) {
  std::vector<std::size_t> order(results.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return key(results[i]); });
  return order;
}

}  // namespace

std::vector<std::size_t> Shortlist::next() {
  std::vector<std::size_t> order = ordered(results_, time_then_memory);
  std::erase_if(order, [&](std::size_t i) {
    return (is_exact(i) ? limits_ : for_estimates_).excess(results_[i]) > 1;
  });
  if (order.empty() && !std::exchange(tried_nearest_, true)) {
    order = ordered(results_, [&](const Result& it) { return limits_.excess(it); });
  }
  if (!order.empty())
    order.resize(is_exact(order.front()) ? 1 : std::min(order.size(), confirmed_at_once));
  return order;
}

void Shortlist::learn(const Result& estimate, const Result& exact) {
  const auto tighten = [&](Figure limit, Figure& doubted, double estimated, double real) {
    if (limit && real > *limit) doubted = std::min(*doubted, *limit * estimated / real);
  };
  tighten(limits_.memory_bytes, for_estimates_.memory_bytes, top_of_memory(estimate),
          top_of_memory(exact));
  tighten(limits_.pause_seconds, for_estimates_.pause_seconds, top_of_longest_pause(estimate),
          top_of_longest_pause(exact));
}

bool Shortlist::confirmed(std::size_t i) const {
  return is_exact(i) && limits_.excess(results_[i]) <= 1;
}

std::optional<std::size_t> Shortlist::best() const {
  for (const std::size_t i : ordered(results_, time_then_memory)) {
    if (confirmed(i)) return i;
  }
  return {};
}

std::vector<std::size_t> frontier(const std::vector<Result>& results) {
  std::vector<std::size_t> kept;
  double fastest = std::numeric_limits<double>::infinity();
  for (const std::size_t i : ordered(results, [](const Result& it) {
         return std::pair{memory_of(it), *it.time.total_seconds};
       })) {
    if (results[i].out_of_memory || *results[i].time.total_seconds >= fastest) continue;
    fastest = *results[i].time.total_seconds;
    kept.push_back(i);
  }
  return kept;
}

}  // namespace gcsim

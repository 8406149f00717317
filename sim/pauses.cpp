#include "sim/pauses.hpp"

#include <algorithm>
#include <cmath>

namespace gcsim {
namespace {

constexpr double shortest = 1e-9;
constexpr double buckets_per_doubling = 64;  // percentiles are good to about half a percent

}  // namespace

void Pauses::add(double mutator_seconds, double seconds) {
  if (mutator_seconds > 0) {
    close();
    open_.start = open_.end += mutator_seconds;
  }
  open_.end += seconds;
}

void Pauses::close() {
  const double seconds = open_.end - open_.start;
  if (!(seconds >= shortest)) return;
  const auto bucket =
      static_cast<std::size_t>(std::log2(seconds / shortest) * buckets_per_doubling);
  histogram_.resize(std::max(histogram_.size(), bucket + 1));
  ++histogram_[bucket];
  ++count_;
  paused_ += seconds;
  longest_ = std::max(longest_, seconds);
  for (Window& window : windows_) window.add(open_);
  open_.start = open_.end;
}

void Pauses::Window::add(Interval pause) {
  pauses.push_back(pause);
  paused += pause.end - pause.start;
  const double start = pause.end - length;
  for (; pauses.size() > 1 && pauses.front().end <= start; pauses.pop_front()) {
    paused -= pauses.front().end - pauses.front().start;
  }
  worst = std::max(worst, paused - std::max(0.0, start - pauses.front().start));
}

double Pauses::percentile(double fraction) const {
  auto rank = static_cast<std::int64_t>(std::ceil(fraction * static_cast<double>(count_)));
  std::size_t bucket = 0;
  while ((rank -= static_cast<std::int64_t>(histogram_[bucket])) > 0) ++bucket;
  return length_at(bucket);
}

double Pauses::length_at(std::size_t bucket) const {
  const double middle = (static_cast<double>(bucket) + 0.5) / buckets_per_doubling;
  return std::min(longest_, shortest * std::exp2(middle));
}

void Pauses::report(Result& result, double total_seconds, double wall_seconds) {
  close();
  auto& out = result.pauses;
  if (wall_seconds > 0) {
    result.time.paused_share = std::min(paused_ / wall_seconds, 1.0);
    const auto each_pause = [&](auto visit) {
      for (std::size_t i = 0; i < histogram_.size(); ++i) {
        if (histogram_[i] > 0) visit(length_at(i), static_cast<double>(histogram_[i]));
      }
    };
    out.delay_seconds = delay_of(each_pause, wall_seconds);
  }
  out.count = count_;
  out.max_seconds = longest_;
  if (count_ == 0) return;
  out.p50_seconds = percentile(0.5);
  out.p90_seconds = percentile(0.9);
  out.p99_seconds = percentile(0.99);
  const std::array figures{&out.mmu_1ms, &out.mmu_10ms, &out.mmu_100ms, &out.mmu_1s};
  for (std::size_t i = 0; i < windows_.size(); ++i) {
    const Window& window = windows_[i];
    if (window.length <= total_seconds)
      *figures[i] = std::max(0.0, 1 - window.worst / window.length);
  }
}

}  // namespace gcsim

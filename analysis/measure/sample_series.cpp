#include "analysis/measure/sample_series.hpp"

#include <cmath>

#include "sim/phases.hpp"
#include "sim/samples.hpp"

namespace gcsim {
namespace {

using record::Flow;
using record::Sample;

constexpr std::size_t most_samples = 4096;

double allocated_words(const Sample& sample) {
  return static_cast<double>(sample[Flow::young_words] + sample[Flow::direct_words]);
}

Sample sample_at(double words, const Sample& from, const Sample& to) {
  const double part =
      (words - allocated_words(from)) / (allocated_words(to) - allocated_words(from));
  Sample between = from;
  for (std::size_t i = 0; i < between.flows.size(); ++i) {
    between.flows[i] += std::llround(part * static_cast<double>(to.flows[i] - from.flows[i]));
  }
  return between;
}

}  // namespace

void SampleSeries::add(const Sample& sample) {
  if (++seen_ % stride_ != 0) return;
  kept_.push_back(sample);
  if (kept_.size() < most_samples) return;
  for (std::size_t i = 0; i < most_samples / 2; ++i) kept_[i] = kept_[2 * i];
  kept_.resize(most_samples / 2);
  stride_ *= 2;
}

std::vector<Result::Part> SampleSeries::slices(const Sample& end, std::size_t count) const {
  std::vector<Sample> samples = kept_;
  samples.push_back(end);
  std::vector<Result::Part> parts;
  Sample reached{};
  auto next = samples.begin();
  for (std::size_t i = 0; i < count; ++i) {
    const double limit = i + 1 == count ? HUGE_VAL
                                        : allocated_words(end) * static_cast<double>(i + 1) /
                                              static_cast<double>(count);
    Sample totals{};
    const auto advance = [&](const Sample& to) { totals.add(std::exchange(reached, to), to); };
    while (next != samples.end() && allocated_words(*next) <= limit) advance(*next++);
    if (next != samples.end() && allocated_words(reached) < limit)
      advance(sample_at(limit, reached, *next));
    parts.push_back({slice_name(i, count), result_of(totals)});
  }
  return parts;
}

}  // namespace gcsim

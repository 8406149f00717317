// The running estimates that HotSpot's policies go by.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "traces/units.hpp"

namespace gcsim::hotspot {

// AdaptivePaddedAverage. The first samples weigh more, so that it does not start from zero.
class PaddedAverage {
 public:
  explicit PaddedAverage(std::uint64_t percent) : percent_(percent) {}

  void add(double sample) {
    const double weight = static_cast<double>(std::max(percent_, 100 / ++count_)) / 100;
    mean_ = std::lerp(mean_, sample, weight);
    if (sample != 0) deviation_ = std::lerp(deviation_, std::abs(sample - mean_), weight);
  }

  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] double mean() const { return mean_; }
  [[nodiscard]] double padded(double deviations = 3) const {
    return mean_ + deviations * deviation_;
  }

 private:
  std::uint64_t percent_;
  std::uint64_t count_ = 0;
  double mean_ = 0;
  double deviation_ = 0;
};

// G1Predictions: a decaying mean plus half a deviation, which is taken as large while samples are
// few.
class Forecaster {
 public:
  Forecaster() = default;
  explicit Forecaster(double first) { add(first); }
  // Of those that the threshold for marking goes by.
  static Forecaster slow() {
    Forecaster it;
    it.weight_ = 0.05;
    return it;
  }

  void add(double sample) {
    if (count_++ == 0) mean_ = sample;
    variance_ = (1 - weight_) * (variance_ + weight_ * (sample - mean_) * (sample - mean_));
    mean_ = std::lerp(mean_, sample, weight_);
  }

  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] double next() const {
    return mean_ + std::max(std::sqrt(variance_), mean_ * (5 - count_) / 2) / 2;
  }

 private:
  double weight_ = 0.3;  // of a new sample
  int count_ = 0;
  double mean_ = 0;
  double variance_ = 0;
};

// Bytes in the survivor space, by age.
using AgeTable = std::array<Bytes, 17>;

// The age from which survivors are promoted, so that about `wanted` bytes stay young.
inline unsigned threshold_for(const AgeTable& ages, Bytes wanted, unsigned most) {
  unsigned age = 1;
  for (Bytes total; age < most && (total += ages[age]) <= wanted;) ++age;
  return std::min(age, most);
}

}  // namespace gcsim::hotspot

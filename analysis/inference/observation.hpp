// A measurement beside its prediction, and where its setting lies.
#pragma once

#include <span>

#include "sim/scale.hpp"

namespace gcsim {

struct Observation {
  Result predicted;
  Result measured;
};

// Where a setting lies, by what it does to the program. That suits every collector, and a setting
// that changes nothing does not move it.
struct Place {
  explicit Place(const Result& predicted);

  [[nodiscard]] bool is(const Place& other) const {
    return model == other.model && settings == other.settings;
  }

  std::string model;
  Settings settings;
  bool is_simulated;  // if not, a first run stands for the prediction
  double nursery;     // log2 of the allocation between two minor collections
  double heap;        // log2 of the peak heap
};

// Nine values in ten are within so many standard deviations.
inline constexpr double nine_in_ten = 1.645;
inline constexpr double usual_noise = 0.025;  // of one run's time

// The relative standard error of each measurement's median of a figure. Few runs say little of
// their own noise, so it is pooled, with `usual` worth two more runs.
std::vector<double> noise_of(std::string_view key, std::span<const Observation> observations,
                             double usual);

}  // namespace gcsim

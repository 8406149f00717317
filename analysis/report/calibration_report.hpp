// A finished calibration, as text and as JSON.
#pragma once

#include "analysis/calibration/fit.hpp"
#include "traces/json_file.hpp"

namespace gcsim {

struct Calibration {
  std::string path;  // where the profile was saved
  Profile profile;
  std::vector<FitQuality> fits{};
  Warnings warnings{};
};

std::string report(const Calibration& it);
Json to_json(const Calibration& it);

}  // namespace gcsim

// How far real runs usually are from their predictions. tests/validation/tunings.py fits it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "sim/model.hpp"

namespace gcsim {

// Standard deviations of the logarithm of one figure's real over its predicted value.
struct Doubt {
  double common = 0;     // to every collector and setting
  double level = 0;      // of one collector
  double drift = 0;      // that changes smoothly with the setting
  double roughness = 0;  // of one setting alone
  double noise = 0;      // of one run
};

// Of figures that are observed together.
struct Prior {
  // Over so many doublings, the drift changes by about its own size.
  double nursery_reach = 1, heap_reach = 1;
  double speed = 0;  // of the machine in one run, which all the figures share
  std::vector<Doubt> figures{};
};

// By `time`, and by the key of each other figure that is corrected.
using Priors = std::map<std::string, Prior, std::less<>>;

struct RuntimePriors {
  Priors exact;    // of real runs against exact replays
  Priors fast;     // of real runs against the fast engine's estimates
  Priors engines;  // of exact replays against those estimates
  Priors guessed;  // of plain runs against Runtime::guess
};

// By what the names of a runtime's prices begin with.
using AllPriors = std::map<std::string, RuntimePriors>;

const RuntimePriors& priors_of(const Model& model);
std::string to_json_text(const AllPriors& priors);

}  // namespace gcsim

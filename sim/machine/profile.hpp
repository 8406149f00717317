// A machine profile: what work and misses cost on one machine. See docs/costs.md.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "heap/collector.hpp"
#include "sim/machine/geometry.hpp"
#include "sim/machine/prices.hpp"
#include "traces/json_fwd.hpp"

namespace gcsim {

// Of a load that is served by each level, and of the first touch of a page.
struct Latencies {
  Cycles l2, l3, memory, page_fault;
};

// Of one family of runtimes, whose collectors share their code.
struct Costs {
  bool calibrated = false;  // on the profile's machine
  Prices<double> instructions;
  PriceList cycles;
  PriceList cycles_without_cache;  // typical misses are folded into the work
  RecorderPrices recorder;  // inside its hooks. Stored profiles have these, and nothing uses them
  RecorderPrices recorder_in_mutator;  // what it adds to the time between its hooks
  Cycles probe;  // what the recorder's probe took where these were fitted. Zero if unknown

  [[nodiscard]] const PriceList& cycle_prices(bool cache_model) const {
    return cache_model ? cycles : cycles_without_cache;
  }
};

struct Profile {
  std::string machine;  // the CPU that it was calibrated on
  double hertz = 0;
  MemoryGeometry geometry;
  Mapping mapping = Mapping::downwards;
  Latencies latencies;
  double mutator_cycles_per_word = 0;  // for traces that carry no timing
  std::map<std::string, Costs, std::less<>> families;

  [[nodiscard]] const Costs& costs(std::string_view family) const {
    return families.find(family)->second;
  }
  [[nodiscard]] double seconds(Cycles count) const { return count.count / hertz; }
};

// The shipped costs, with this machine's cache sizes.
Profile default_profile();
// What the file leaves out is taken from the default.
Profile load_profile(const std::filesystem::path& path);
Profile profile_from_json(const Json& in);
Json to_json(const Profile& profile);
// Rounded, for people to read.
std::string to_json_text(const Profile& profile);

// Where `gcsim calibrate` saves, and where other commands look.
std::filesystem::path user_profile_path();
// The given file, or if the path is empty the user's, or else the default.
Profile choose_profile(const std::filesystem::path& path);

}  // namespace gcsim

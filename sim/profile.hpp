// A machine profile: what work and misses cost on one machine. See docs/costs.md.
#pragma once

#include <filesystem>
#include <map>

#include <string>

#include "heap/collector.hpp"
#include "heap/models.hpp"
#include "sim/geometry.hpp"
#include "sim/ledger.hpp"
#include "traces/json_fwd.hpp"

namespace gcsim {

using WorkPrices = std::array<double, work_units.size()>;
using StallPrices = std::array<std::array<double, stall_kinds>, activities>;

// One way to turn a ledger into a number.
struct PriceList {
  WorkPrices work{};
  StallPrices stalls{};

  [[nodiscard]] std::array<double, activities> by_activity(const Ledger& ledger) const;
  [[nodiscard]] double total(const Ledger& ledger) const;
};

// Cycles for a load that is served by each level, and for the first touch of a page.
struct Latencies {
  double l2 = 0;
  double l3 = 0;
  double memory = 0;
  double page_fault = 0;
};

// Cycles for each thing that TraceEnding::recorder counts.
using RecorderPrices = std::map<std::string, double>;
double total(const RecorderPrices& prices, const std::map<std::string, double>& counts);

// Of one family of runtimes, whose collectors share their code.
struct Costs {
  bool calibrated = false;  // on the profile's machine
  PriceList instructions;
  PriceList cycles;
  PriceList cycles_without_cache;      // typical misses are folded into the work
  RecorderPrices recorder;             // inside its hooks
  RecorderPrices recorder_in_mutator;  // what it adds to the time between them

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

  [[nodiscard]] const Costs& costs(const Model& model) const {
    return families.find(model.family.costs)->second;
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

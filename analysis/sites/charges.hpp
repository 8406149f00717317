// Follows the sampled objects through a replay, and shares the collector's time among them.
#pragma once

#include "analysis/sites/likeness.hpp"
#include "sim/pricer.hpp"

namespace gcsim {

// A sampled object that outlived its epoch. Its figures are for all that it stands for.
struct Survivor {
  Looks looks;
  std::uint32_t stack;
  unsigned part;  // of the run
  bool has_slots;
  double bytes;
  bool promoted = false;
  // In proportion to the time that minor collections, and the major collector, spend on it.
  double copying = 0;
  double keeping = 0;
};

struct Charges {
  SiteTable table;
  Replayed replayed{};
  std::vector<double> allocated{};      // by stack
  std::vector<std::uint64_t> active{};  // as Likeness takes it
  std::vector<Survivor> survivors{};
  double coverage = 0;  // the share of the surviving bytes that samples stand for
};

// Only gains need the survivors' looks, which take a pass over every object.
Charges charge_samples(const Pricer& pricer, const Scenario& scenario,
                       std::vector<std::string> libraries, bool with_looks,
                       const Progress& progress);

// Of each survivor, if the run costs what `whole` says. Scanning roots is charged to no object.
std::vector<Burden> burdens_of(const Charges& charges, const Result& whole);

}  // namespace gcsim

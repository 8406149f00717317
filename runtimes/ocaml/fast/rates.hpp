// The work and the misses that come with each promoted, marked or swept word, at one size of
// nursery. They are interpolated between exact replays at other sizes.
#pragma once

#include <functional>
#include <span>

#include "heap/lifetimes/summary.hpp"
#include "sim/machine/profile.hpp"
#include "sim/replay.hpp"

namespace gcsim {

inline Words nursery_of(const Outcome& outcome) { return Words{outcome.settings.at("s")}; }

class Rates {
 public:
  // The samples are in order of their nursery's size.
  Rates(std::span<const Outcome> samples, Words nursery, const MemoryGeometry& geometry);

  // Each fills in a ledger around the few units that a summary heap counts.
  [[nodiscard]] Ledger collector(const WorkCounts& counted) const;
  [[nodiscard]] Ledger mutator(const WorkCounts& counted) const;

  // Of each counted unit, with all that comes with it.
  [[nodiscard]] WorkPrices seconds_per_unit(
      const std::function<double(const Ledger&)>& seconds) const;
  [[nodiscard]] const Texture& texture() const { return texture_; }

 private:
  // A ledger's entries as fractions. Its traffic is in the order of stall_names.
  struct Amounts {
    std::array<double, work_units.size()> work{};
    std::array<std::array<double, stall_kinds>, activities> stalls{};
  };

  template <class Factor>
  static Ledger expand(const Amounts& amounts, const WorkCounts& counted, Factor factor);

  Texture texture_{0, 0, 0};
  Amounts collector_;  // for each unit of the activity's driver
  Amounts mutator_;    // in all
};

}  // namespace gcsim

// Whether a change to a program made its GC work better or worse. See docs/sites.md.
#pragma once

#include "analysis/diff/matching.hpp"
#include "analysis/results/workload.hpp"
#include "traces/json_file.hpp"

namespace gcsim {

inline constexpr std::string_view unequal_work =
    "it is of a stretch of time, which holds more work or less as the program changes. Compare "
    "runs that end after a fixed amount of work";

// A part of the GC time.
struct Portion {
  std::string name;
  double before = 0, after = 0;
};

struct Contrast {
  Result before, after;
  double change = 0;                // in GC cycles or GC time, as a share of `before`'s
  Figure noise{};                   // of measurements or of several recordings, in the same unit
  std::vector<SitePair> sites{};    // that changed by more than sampling explains, the most first
  std::vector<Portion> rest{};      // with the sites, they add up to all
  std::vector<Portion> programs{};  // of a tree. These add up to all by themselves
  Warnings warnings{};
  std::string scope{};    // a line on the process that it is about
  std::string refusal{};  // why `change` is no verdict. Empty if it is one

  [[nodiscard]] bool is_worse_by(double share) const { return change - noise.value_or(0) > share; }
};

struct TracedBuild {
  const Workload& workload;  // which has forgotten its timing
  Scenario scenario;
};

// Each side is one recording or more.
Contrast contrast_of(std::span<const TracedBuild> before, std::span<const TracedBuild> after,
                     const std::vector<std::string>& libraries);
// Both must have a GC time.
Contrast contrast_of(Result before, Result after);

}  // namespace gcsim

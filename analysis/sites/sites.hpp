// Finds the lines of code that cost the GC time. See docs/sites.md.
#pragma once

#include "analysis/inference/predictor.hpp"
#include "analysis/results/workload.hpp"
#include "analysis/sites/site.hpp"

namespace gcsim {

struct SiteOptions {
  std::vector<std::string> libraries{};  // how their functions' names start
  std::size_t simulated = 4;             // sites, at a replay each
  bool finds_gains = true;               // if not, sites have their burdens alone
};

// There are no sites if the trace has no samples.
SiteProfile find_sites(const Predictor& predictor, const Scenario& scenario,
                       const SiteOptions& options, const Progress& progress = {});
// `predictor` is of the workload's recording.
SiteProfile find_sites(const Workload& workload, const Predictor& predictor,
                       const Scenario& scenario, const SiteOptions& options,
                       const Progress& progress = {});

// Of a profile for each of its processes. A line that several of them run is one site.
SiteProfile merge_sites(const Workload& workload, std::span<const SiteProfile> profiles);

}  // namespace gcsim

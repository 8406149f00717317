// The sites of several processes.
#include <oneapi/tbb/task_arena.h>

#include "analysis/sites/sites.hpp"
#include "runtimes/list.hpp"
#include "sim/parallel.hpp"

namespace gcsim {
namespace {

// What is said of it in words is of the process where it gains most.
struct SharedSite {
  Site site;
  double largest_gain = -1;

  void add(const Site& more, double weight) {
    Site sum = more.gain_seconds * weight > largest_gain ? more : site;
    largest_gain = std::max(largest_gain, more.gain_seconds * weight);
    sum.burden = site.burden;
    sum.burden += more.burden.times(weight);
    sum.gain_seconds = site.gain_seconds + more.gain_seconds * weight;
    sum.retained_bytes = std::max(site.retained_bytes, more.retained_bytes);
    site = std::move(sum);
  }
};

}  // namespace

SiteProfile merge_sites(const Workload& workload, std::span<const SiteProfile> profiles) {
  if (!workload.is_tree()) return profiles.front();
  SiteProfile sum;
  std::map<std::tuple<std::string, std::string, std::uint32_t>, SharedSite> sites;
  std::vector<Result> wholes;
  for (std::size_t i = 0; i < profiles.size(); ++i) {
    const SiteProfile& own = profiles[i];
    const double weight = workload.weight(i);
    for (const Site& it : own.sites)
      sites[{it.frame.function, it.frame.file, it.frame.line}].add(it, weight);
    for (StackCost stack : own.stacks) {
      for (std::uint32_t& frame : stack.frames) frame += sum.frames.size();
      stack.burden = stack.burden.times(weight);
      sum.stacks.push_back(std::move(stack));
    }
    sum.frames.insert(sum.frames.end(), own.frames.begin(), own.frames.end());
    sum.unattributed += own.unattributed.times(weight);
    // What else is said of a prediction is for the whole to say.
    Warnings& warnings = wholes.emplace_back(own.whole).warnings;
    std::erase_if(warnings, [&](const Warning& it) {
      return it.is_answered_by_a_run ||
             (it.code == warning::allocation_without_site.code && i != workload.main());
    });
  }
  for (auto& [place, it] : sites) sum.sites.push_back(std::move(it.site));
  sum.sort();
  sum.whole = workload.whole(std::move(wholes));
  return sum;
}

SiteProfile find_sites(const Workload& workload, const Predictor& predictor,
                       const Scenario& scenario, const SiteOptions& options,
                       const Progress& progress) {
  if (!workload.is_tree()) return find_sites(predictor, scenario, options, progress);
  std::vector<SiteProfile> profiles(workload.size());
  for_each_index(workload.size(), [&](std::size_t i) {
    // Isolated, so that a thread that waits does not take up another trace and its memory.
    tbb::this_task_arena::isolate([&] {
      profiles[i] = find_sites(Predictor(workload.process(i), predictor.options()),
                               workload.scenario_for(i, scenario), options,
                               i == workload.main() ? progress : Progress());
    });
  });
  SiteProfile sum = merge_sites(workload, profiles);
  const double priced = *sum.whole.time.gc_seconds;
  sum.whole = predictor.finished(*scenario.model, std::move(sum.whole));
  sum.scale_times(*sum.whole.time.gc_seconds / std::max(priced, 1e-12));
  return sum;
}

}  // namespace gcsim

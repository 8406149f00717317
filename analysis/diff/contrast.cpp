#include "analysis/diff/contrast.hpp"

#include <fmt/core.h>

#include <cmath>
#include <deque>
#include <numeric>

#include "analysis/diff/recordings.hpp"
#include "analysis/inference/observation.hpp"
#include "analysis/results/format.hpp"
#include "analysis/sites/sites.hpp"
#include "runtimes/list.hpp"
#include "sim/parallel.hpp"
#include "traces/error.hpp"

namespace gcsim {
namespace {

// Of one run's GC time, until several runs say otherwise.
constexpr double usual_gc_noise = 0.05;

// The shipped prices and no cache model, so that every machine gives the same answer.
struct Process {
  Process(const Trace& trace, Scenario given)
      : predictor(trace, {default_profile(), false}), scenario(std::move(given)) {}

  // With so much garbage before the program starts.
  [[nodiscard]] double seconds_after(Bytes garbage) const {
    if (garbage == Bytes{}) return *profile.whole.time.gc_seconds;
    const Replayed replayed = predictor.run(scenario, {}, {}, [&](TraceSink& input, Collector&) {
      constexpr std::uint64_t parts = 64;
      Epoch epoch;
      epoch.totals.young_bytes = to_bytes(to_words(garbage / parts));
      for (std::uint64_t i = 0; i < parts; ++i) input.epoch(epoch);
      predictor.trace().read(input);
    });
    return *predictor.price_by_scale(scenario, replayed).time.gc_seconds;
  }

  // Where a few collections happen to fall decides much of their cost. So it is taken as the mean
  // over replays whose collections are shifted by parts of `period`.
  void steady(std::size_t replays, Bytes period) {
    std::vector<double> seconds(replays);
    for_each_index(replays,
                   [&](std::size_t i) { seconds[i] = seconds_after(period * i / replays); });
    const double mean = std::reduce(seconds.begin(), seconds.end()) / static_cast<double>(replays);
    const double factor = mean / std::max(seconds.front(), 1e-12);
    profile.whole.time.gc_seconds = mean;
    profile.whole.work.cycles = std::round(mean * predictor.options().profile.hertz);
    profile.scale_times(factor);
    for (auto& row : profile.whole.activity_seconds) row.second *= factor;
  }

  Predictor predictor;
  Scenario scenario;
  SiteProfile profile;
};

// One recording.
struct Build {
  explicit Build(const TracedBuild& traced) : workload(traced.workload) {
    const std::string path = trace().path().string();
    if (trace().summary().ending.window) throw Error("{}: {}", path, unequal_work);
    for (std::size_t i = 0; i < workload.size(); ++i) {
      const Trace& it = workload.process(i);
      if (!trace().summary().ending.complete || !it.summary().ending.complete)
        throw Error("{}: it stops before its program did, so its cost is not known",
                    it.path().string());
      processes.emplace_back(it, workload.scenario_for(i, traced.scenario));
    }
  }

  [[nodiscard]] const Trace& trace() const { return workload.recording(); }

  void find_burdens(const std::vector<std::string>& libraries) {
    for_each_index(processes.size(), [&](std::size_t i) {
      Process& it = processes[i];
      it.profile = find_sites(it.predictor, it.scenario, {libraries, 0, false});
      if (it.profile.whole.out_of_memory)
        throw Error("{}: it runs out of memory at these settings", trace().path().string());
    });
    add_up();
  }

  void steady(std::size_t replays, Bytes period) {
    for (Process& it : processes) it.steady(replays, period);
    add_up();
  }

  void add_up() {
    std::vector<SiteProfile> all;
    all.reserve(processes.size());
    for (const Process& it : processes) all.push_back(it.profile);
    profile = merge_sites(workload, all);
  }

  [[nodiscard]] bool depends_on_schedule() const {
    return std::ranges::any_of(processes, [](const Process& it) {
      return gcsim::depends_on_schedule(it.predictor.trace().summary().ending);
    });
  }

  // Without the figures that depend on the machine that recorded it.
  [[nodiscard]] Result totals() const {
    Result result = profile.whole;
    result.time = {};
    result.time.gc_seconds = profile.whole.time.gc_seconds;
    result.pauses = {};
    result.memory.peak_resident_bytes = result.memory.peak_resident_bytes_low =
        result.memory.peak_resident_bytes_high = {};
    result.activity_seconds.clear();
    result.phases.clear();
    result.others.reset();
    result.origin = {};
    result.warnings = trace().summary().ending.warnings;
    return result;
  }

  const Workload& workload;
  std::deque<Process> processes;
  SiteProfile profile;
};

std::vector<SitePair> changed_sites(const SiteProfile& before, const SiteProfile& after,
                                    double noise) {
  constexpr double deviations = 3;
  const double noticeable = *before.whole.time.gc_seconds * std::max(noise, 0.002);
  const auto size = [](const SitePair& it) { return std::abs(it.added_seconds()); };
  std::vector<SitePair> pairs = match_sites(before.sites, after.sites);
  std::erase_if(pairs, [&](const SitePair& it) {
    const double variance =
        (it.before ? it.before->burden.variance : 0) + (it.after ? it.after->burden.variance : 0);
    return size(it) <= std::max(noticeable, deviations * std::sqrt(variance));
  });
  std::ranges::stable_sort(pairs, std::greater(), size);
  return pairs;
}

// Of one build.
struct Recordings {
  std::deque<Build> builds;

  explicit Recordings(std::span<const TracedBuild> traced) : builds(traced.begin(), traced.end()) {}

  [[nodiscard]] std::vector<Result> totals() const {
    std::vector<Result> all;
    all.reserve(builds.size());
    for (const Build& it : builds) all.push_back(it.totals());
    return all;
  }

  // The one of median cost.
  [[nodiscard]] const Build& typical() const {
    std::vector<const Build*> all;
    all.reserve(builds.size());
    for (const Build& it : builds) all.push_back(&it);
    std::ranges::stable_sort(all, {},
                             [](const Build* it) { return it->profile.whole.time.gc_seconds; });
    return *all[all.size() / 2];
  }
};

// Of the work that no listed site has.
std::vector<Portion> rest_of(const Contrast& contrast, const Build& before, const Build& after) {
  const auto of = [&](const char* name, Activity activity) {
    return Portion{name, before.profile.whole.activity_seconds.at(ordinal(activity)).second,
                   after.profile.whole.activity_seconds.at(ordinal(activity)).second};
  };
  std::vector rest{of("scanning stacks and other roots", Activity::roots),
                   of("domains waiting for each other", Activity::waiting)};
  Portion unsited{"objects without a site", before.profile.unattributed.gc_seconds,
                  after.profile.unattributed.gc_seconds};
  for (const Portion& it : rest) {
    unsited.before = std::max(unsited.before - it.before, 0.0);
    unsited.after = std::max(unsited.after - it.after, 0.0);
  }
  rest.push_back(unsited);
  Portion others{"other sites", *contrast.before.time.gc_seconds, *contrast.after.time.gc_seconds};
  for (const Portion& it : rest) {
    others.before -= it.before;
    others.after -= it.after;
  }
  for (const SitePair& it : contrast.sites) {
    others.before -= it.before ? it.before->burden.gc_seconds : 0;
    others.after -= it.after ? it.after->burden.gc_seconds : 0;
  }
  rest.push_back(others);
  return rest;
}

// Processes are matched by their commands, in whatever order they ran.
void match_processes(const Build& before, const Build& after, Contrast& contrast) {
  std::map<std::string, Portion> programs;
  std::map<std::pair<std::string, std::string>, int> surplus;
  for (const Build* build : {&before, &after}) {
    for (const Process& it : build->processes) {
      const Trace& trace = it.predictor.trace();
      const std::string name =
          (trace.summary().ending.is_fork ? forks_of : "") + format_command(trace.header().command);
      (build == &before ? programs[name].before : programs[name].after) +=
          *it.profile.whole.time.gc_seconds;
      surplus[{name, trace.header().arguments_digest}] += build == &before ? 1 : -1;
    }
  }
  for (const auto& [name, it] : programs) contrast.programs.push_back({name, it.before, it.after});
  std::erase(contrast.warnings, warning::arguments_differ());
  int gone = 0, added = 0;
  for (const auto& [command, count] : surplus) (count > 0 ? gone : added) += std::abs(count);
  if (gone + added > 0) contrast.warnings.push_back(warning::processes_differ(gone, added));
}

}  // namespace

Contrast contrast_of(Result before, Result after) {
  const std::array<Observation, 2> both{{{{}, before}, {{}, after}}};
  const std::vector<double> noise = noise_of("gc_seconds", both, usual_gc_noise);
  constexpr double instant = 1e-9;
  const double ratio = (*after.time.gc_seconds + instant) / (*before.time.gc_seconds + instant);
  Contrast contrast{std::move(before), std::move(after), ratio - 1,
                    nine_in_ten * ratio * std::hypot(noise[0], noise[1])};
  const Result& first = contrast.before;
  const Result& second = contrast.after;
  if (first.model != second.model || first.settings != second.settings)
    contrast.warnings.push_back(warning::settings_differ());
  if (first.arguments_digest != second.arguments_digest)
    contrast.warnings.push_back(warning::arguments_differ());
  return contrast;
}

Contrast contrast_of(std::span<const TracedBuild> before, std::span<const TracedBuild> after,
                     const std::vector<std::string>& libraries) {
  Recordings first(before), second(after);
  std::vector<Build*> builds;
  for (Recordings* side : {&first, &second}) {
    for (Build& it : side->builds) builds.push_back(&it);
  }
  for_each_index(builds.size(), [&](std::size_t i) { builds[i]->find_burdens(libraries); });
  const auto& counts = builds.front()->profile.whole.counts;
  const double collections = std::max(*counts.minor_collections, 1.0);
  const auto replays = static_cast<std::size_t>(std::clamp(800 / collections, 1.0, 24.0));
  const Bytes period{static_cast<std::uint64_t>(*counts.allocated_bytes / collections)};
  for (Build* build : builds) build->steady(replays, period);

  Contrast contrast = contrast_of(mean_of(first.totals()), mean_of(second.totals()));
  contrast.noise.reset();
  const Figure factor = chance_factor(first.totals(), second.totals());
  if (factor) {
    contrast.noise = (1 + contrast.change) * (1 - 1 / *factor);
  } else if (const auto found = std::ranges::find_if(builds, &Build::depends_on_schedule);
             found != builds.end()) {
    contrast.warnings.push_back(
        warning::depends_on_schedule((*found)->trace().path().string(), least_recordings));
    contrast.refusal = contrast.warnings.back().text;
  } else if (const double spread = builds.front()->trace().model().runtime().recording_spread();
             spread > 0) {
    contrast.noise = spread;
  }
  const Build& earlier = first.typical();
  const Build& later = second.typical();
  if (contrast.refusal.empty()) {
    if (!earlier.profile.sites.empty() && !later.profile.sites.empty())
      contrast.sites = changed_sites(earlier.profile, later.profile, factor ? *contrast.noise : 0);
    contrast.rest = rest_of(contrast, earlier, later);
  }
  if (earlier.workload.is_tree() || later.workload.is_tree())
    match_processes(earlier, later, contrast);
  for (const Build* build : builds) {
    const std::string name = build->trace().path().string();
    for (Warning it : build->trace().summary().ending.warnings) {
      it.text.insert(0, name + ": ");
      contrast.warnings.push_back(it);
    }
    if (build->profile.sites.empty())
      contrast.warnings.push_back(warning::no_sites(name, where_sites_are_sampled()));
  }
  return contrast;
}

}  // namespace gcsim

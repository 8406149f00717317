#include "analysis/diff/contrast.hpp"

#include <fmt/core.h>

#include <cmath>
#include <deque>
#include <numeric>

#include "analysis/diff/recordings.hpp"
#include "analysis/inference/observation.hpp"
#include "analysis/sites/sites.hpp"
#include "runtimes/list.hpp"
#include "sim/parallel.hpp"
#include "traces/error.hpp"

namespace gcsim {
namespace {

// Of one run's GC time, until several runs say otherwise.
constexpr double usual_gc_noise = 0.05;

// The shipped prices and no cache model, so that every machine gives the same answer.
struct Build {
  explicit Build(const TracedBuild& traced)
      : predictor(traced.trace, {default_profile(), false}), scenario(traced.scenario) {
    if (traced.trace.summary().ending.window)
      throw Error("{}: {}", traced.trace.path().string(), unequal_work);
    if (traced.trace.summary().ending.complete) return;
    throw Error("{}: it stops before its program did, so its cost is not known",
                traced.trace.path().string());
  }

  void find_burdens(const std::vector<std::string>& libraries) {
    profile = find_sites(predictor, scenario, {libraries, 0, false});
    if (profile.whole.out_of_memory)
      throw Error("{}: it runs out of memory at these settings", predictor.trace().path().string());
  }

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
    for (Site& site : profile.sites) {
      site.burden.gc_seconds *= factor;
      site.burden.variance *= factor * factor;
    }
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
    result.warnings = predictor.trace().summary().ending.warnings;
    return result;
  }

  Predictor predictor;
  Scenario scenario;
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
  [[nodiscard]] const SiteProfile& typical() const {
    std::vector<const SiteProfile*> all;
    all.reserve(builds.size());
    for (const Build& it : builds) all.push_back(&it.profile);
    std::ranges::stable_sort(all, {},
                             [](const SiteProfile* it) { return it->whole.time.gc_seconds; });
    return *all[all.size() / 2];
  }
};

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
  const auto varies = [](const Build* it) {
    return depends_on_schedule(it->predictor.trace().summary().ending);
  };
  contrast.noise.reset();
  const Figure factor = chance_factor(first.totals(), second.totals());
  if (factor) {
    contrast.noise = (1 + contrast.change) * (1 - 1 / *factor);
  } else if (const auto found = std::ranges::find_if(builds, varies); found != builds.end()) {
    contrast.warnings.push_back(warning::depends_on_schedule(
        (*found)->predictor.trace().path().string(), least_recordings));
    contrast.refusal = contrast.warnings.back().text;
  } else if (const double spread = before.front().trace.model().runtime().recording_spread();
             spread > 0) {
    contrast.noise = spread;
  }
  if (contrast.refusal.empty() && !first.typical().sites.empty() && !second.typical().sites.empty())
    contrast.sites = changed_sites(first.typical(), second.typical(), factor ? *contrast.noise : 0);
  for (const Build* build : builds) {
    const std::string name = build->predictor.trace().path().string();
    for (Warning it : build->predictor.trace().summary().ending.warnings) {
      it.text.insert(0, name + ": ");
      contrast.warnings.push_back(it);
    }
    if (build->profile.sites.empty())
      contrast.warnings.push_back(warning::no_sites(name, where_sites_are_sampled()));
  }
  return contrast;
}

}  // namespace gcsim
